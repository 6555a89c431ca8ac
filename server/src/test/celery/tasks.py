"""The tasks that jobs.py sends and its worker runs."""
import os
import time

from celery import Celery

server = f"redis://127.0.0.1:{os.environ['REDIS_PORT']}"
app = Celery("tasks", broker=f"{server}/0", backend=f"{server}/1")


@app.task
def square(n):
    return n * n


@app.task
def total(numbers):
    return sum(numbers)


@app.task
def note(text):
    app.backend.client.rpush("notes", text)


@app.task
def sleep_until(moment):
    app.backend.client.rpush("asleep", "yes")
    time.sleep(max(0, moment - time.time()))
    return "awake"


@app.task
def is_past(moment):
    return time.time() >= moment


@app.task(bind=True, autoretry_for=(ValueError,), max_retries=2, default_retry_delay=0.02)
def flaky(self, failures):
    if self.request.retries < failures:
        raise ValueError("not this time")
    return self.request.retries + 1
