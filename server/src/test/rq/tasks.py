"""The functions that jobs.py enqueues and its workers run."""
import time

from rq import get_current_job


def square(n):
    return n * n


def total_of_dependencies():
    return sum(job.return_value() for job in get_current_job().fetch_dependencies())


def note(text):
    get_current_job().connection.rpush("notes", text)


def sleep(seconds):
    get_current_job().connection.rpush("asleep", "yes")
    time.sleep(seconds)
    return "awake"


def is_past(moment):
    return time.time() >= moment


def flaky(failures):
    job = get_current_job()
    attempt = job.connection.incr(f"attempts:{job.id}")
    if attempt <= failures:
        raise ValueError("not this time")
    return attempt
