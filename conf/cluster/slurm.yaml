# A key that is null takes its value from Dask's own config, under jobqueue.slurm. For host, that is
# in scheduler-options. Settings with no key here, such as job-extra-directives, come from there too.
kind: slurm
workers: 1  # batch jobs at a time
cores: 4  # for each job
memory: 4GB  # for each job, in Slurm's binary units
walltime: "01:00:00"
queue: null
account: null
interface: null  # the network on which scheduler and workers meet, such as ib0
host: null  # or the scheduler's address on that network
timeout: 60  # seconds; time in the queue does not count
