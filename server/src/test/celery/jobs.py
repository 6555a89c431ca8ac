"""Runs tasks through Celery workers, and prints what became of them. See JobQueuesTest."""
import subprocess
import sys
import time

from celery import chain, chord, group

from tasks import app, flaky, is_past, note, sleep_until, square, total

PATIENCE = 60
results = app.backend.client


def start_worker(name, *options):
    command = [sys.executable, "-m", "celery", "-A", "tasks", "worker", "-n", name, "--without-mingle", *options]
    return subprocess.Popen(command, stdout=sys.stderr)


def outcome(result):
    return result.get(PATIENCE, propagate=False)


def ask(worker):
    return app.control.inspect([worker], timeout=PATIENCE)


# One process that takes one task at a time shows the order in which the broker hands them out.
waiting = [note.apply_async([priority], priority=priority, queue="urgent") for priority in (6, 0, 9, 3)]
single = start_worker("single@test", "-Q", "urgent", "-c", "1", "--prefetch-multiplier", "1")
pool = start_worker("pool@test", "-c", "3")
for result in waiting:
    outcome(result)
print("priorities:", b" ".join(results.lrange("notes", 0, -1)).decode())

print("group in order:", outcome(group(square.s(n) for n in range(200))()) == [n * n for n in range(200)])
print("chain:", outcome(chain(square.s(2), square.s(), square.s())()))
print("chord:", outcome(chord(square.s(n) for n in range(1, 51))(total.s())))
print("chord with a failure:", type(outcome(chord([square.s(1), flaky.s(3)])(total.s()))).__name__)
print("succeeded at attempt:", outcome(flaky.delay(2)))
print("gave up with:", repr(outcome(flaky.delay(3))))
print("waited out its delay:", outcome(is_past.apply_async([time.time() + 0.3], countdown=0.3)))

print("answered a broadcast:", *sorted(name for reply in app.control.ping(timeout=PATIENCE, limit=2) for name in reply))
print("squares counted:", ask("pool@test").stats()["pool@test"]["total"]["tasks.square"])
unwanted = square.apply_async([1], queue="extra")
app.control.revoke(unwanted.id, reply=True, timeout=PATIENCE, limit=2)
app.control.add_consumer("extra", destination=["pool@test"], reply=True, timeout=PATIENCE)
print("revoked:", type(outcome(unwanted)).__name__)
print("from an added queue:", outcome(square.apply_async([7], queue="extra")))

last = sleep_until.delay(time.time() + 1)
results.blpop("asleep", PATIENCE)
pool.terminate()
app.control.shutdown(destination=["single@test"])
print("finished while stopping:", outcome(last))
print("exit codes:", pool.wait(PATIENCE), single.wait(PATIENCE))
with app.connection_for_read() as broker:
    client = broker.default_channel.client
    print("left in the broker:", client.llen("celery") + client.hlen("unacked"))
