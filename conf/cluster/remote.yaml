kind: remote
address: null  # such as tcp://scheduler:8786 or tls://...
scheduler_file: null
timeout: 30  # seconds to wait while the scheduler is silent or has no workers
