# A key from cores to host that is null comes from Dask's own config, under jobqueue.slurm (for host,
# from its scheduler-options). So does whatever has no key here, such as job-extra-directives.
kind: slurm
workers: 1  # batch jobs at a time
cores: 4  # for each job
memory: 4GB  # for each job
walltime: "01:00:00"
queue: null
account: null
interface: null  # the network on which scheduler and workers meet, such as ib0
host: null  # or the scheduler's address on that network
timeout: 60  # seconds; time in the queue does not count
