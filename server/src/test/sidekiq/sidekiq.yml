:queues: [high, default, low]
:timeout: 3
:poll_interval_average: 0.1
