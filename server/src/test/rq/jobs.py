"""Runs jobs through RQ workers, and prints what became of them. See JobQueuesTest."""
import os
import subprocess
import sys
import time
from datetime import timedelta

from redis import Redis
from rq import Queue, Retry, Worker
from rq.command import send_shutdown_command, send_stop_job_command

import tasks

PATIENCE = 60
url = f"redis://127.0.0.1:{os.environ['REDIS_PORT']}"
redis = Redis.from_url(url)
high = Queue("high", connection=redis)
low = Queue("low", connection=redis)


def start_worker(name, *options):
    command = [sys.executable, "-m", "rq.cli", "worker", "--url", url, "--name", name, *options]
    return subprocess.Popen(command, stdout=sys.stderr)


def ended(job):
    while job.get_status() not in ("finished", "failed", "stopped"):
        time.sleep(0.01)
    return job


def value(job):
    """Blocks on the job's stream of results."""
    return job.latest_result(timeout=PATIENCE).return_value


low.enqueue(tasks.note, "low")
high.enqueue(tasks.note, "high")
high.enqueue(tasks.note, "front", at_front=True)
squares = low.enqueue_many([Queue.prepare_data(tasks.square, [n]) for n in range(1, 61)])
summed = high.enqueue(tasks.total_of_dependencies, depends_on=squares)
print("before its dependencies:", summed.get_status().value)

# A worker on several queues pops from them; one on a single queue moves each job to a list of those in hand.
both = start_worker("both", "high", "low", "--with-scheduler")
value(squares[0])
print("priorities:", b" ".join(redis.lrange("notes", 0, -1)).decode())
single = start_worker("single", "low")
print("results in order:", [value(job) for job in squares] == [n * n for n in range(1, 61)])
print("after its dependencies:", value(summed))

print("succeeded at attempt:", ended(high.enqueue(tasks.flaky, 2, retry=Retry(max=2))).return_value())
hopeless = ended(high.enqueue(tasks.flaky, 3, retry=Retry(max=2)))
print("gave up with:", hopeless.latest_result().exc_string.splitlines()[-1])
high.failed_job_registry.requeue(hopeless)
print("requeued:", ended(hopeless).return_value())
# The scheduler goes by whole seconds.
print("waited out its delay:", value(high.enqueue_in(timedelta(seconds=2), tasks.is_past, time.time() + 1)))

while Worker.count(connection=redis) < 2:
    time.sleep(0.01)
addresses = {client["addr"] for client in redis.client_list()}
print("workers:", *sorted(worker.name for worker in Worker.all(redis) if worker.ip_address in addresses))

endless = high.enqueue(tasks.sleep, 1000)
redis.blpop("asleep", PATIENCE)
send_stop_job_command(redis, endless.id)
print("told to stop:", ended(endless).get_status().value)

last = high.enqueue(tasks.sleep, 0.5)
redis.blpop("asleep", PATIENCE)
both.terminate()
print("finished while stopping:", value(last))
while redis.pubsub_numsub("rq:pubsub:single")[0][1] == 0:
    time.sleep(0.01)
send_shutdown_command(redis, "single")
print("exit codes:", both.wait(PATIENCE), single.wait(PATIENCE))
print("finished:", high.finished_job_registry.count + low.finished_job_registry.count)
print("failed:", high.failed_job_registry.count + low.failed_job_registry.count)
print("left:", len(high) + len(low), "jobs and", Worker.count(connection=redis), "workers")
