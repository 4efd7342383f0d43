kind: remote
address: null  # such as tcp://scheduler:8786 or tls://...
scheduler_file: null
timeout: 30  # seconds without a scheduler or any worker
