kind: local
workers: null  # one for each core
processes: false  # threads start sooner, and the kernels release the GIL
dashboard: false  # on loopback; needs bokeh
timeout: 30  # seconds
