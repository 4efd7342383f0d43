# Whatever is null or absent here comes from Dask's own config, under jobqueue.slurm.
kind: slurm
workers: 1  # batch jobs
cores: 4  # for each job
memory: 4GB  # for each job
walltime: "01:00:00"
queue: null
account: null
interface: null  # the network on which scheduler and workers meet, such as ib0
host: null  # or the scheduler's address on that network
timeout: 60  # seconds; time in the queue does not count
