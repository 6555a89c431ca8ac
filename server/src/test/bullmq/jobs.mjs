// Runs jobs through a BullMQ worker , and prints what became of them. See JobQueuesTest.
import { FlowProducer, Queue, QueueEvents, Worker } from 'bullmq';

const DELAY_MILLIS = 300;
const connection = { host: '127.0.0.1', port: Number(process.env.REDIS_PORT) };
const queue = new Queue('jobs', { connection });
const events = new QueueEvents('jobs', { connection, lastEventId: '0' });
await events.waitUntilReady();

const prioritised = [];
for (const priority of [5, 1, 9, 3]) {
  prioritised.push(await queue.add('prioritised', {}, { priority }));
}

const order = [];
const handlers = {
  prioritised: (job) => order.push(job.opts.priority),
  delayed: (job) => Date.now() - job.timestamp >= DELAY_MILLIS,
  square: (job) => job.data.n ** 2,
  total: async (job) => Object.values(await job.getChildrenValues()).reduce((sum, value) => sum + value),
  retried: (job) => {
    if (job.attemptsMade < job.data.failures) {
      throw new Error('not this time');
    }
    return job.attemptsMade + 1;
  },
};
const worker = new Worker('jobs', async (job) => handlers[job.name](job), { connection });
for (const emitter of [queue, events, worker]) {
  emitter.on('error', (error) => console.log('error:', error.message));
}

const outcome = (job) => job.waitUntilFinished(events).catch((error) => error.message);
await Promise.all(prioritised.map(outcome));
console.log('priorities:', order.join(' '));

// From here on the worker is idle between jobs, and each one has to wake it.
console.log('waited out its delay:', await outcome(await queue.add('delayed', {}, { delay: DELAY_MILLIS })));

const retrying = { attempts: 3, backoff: { type: 'fixed', delay: 20 } };
console.log('succeeded at attempt:', await outcome(await queue.add('retried', { failures: 2 }, retrying)));
console.log('gave up with:', await outcome(await queue.add('retried', { failures: 3 }, retrying)));
const flows = new FlowProducer({ connection });
const children = Array.from({ length: 200 }, (_, i) => ({ name: 'square', queueName: 'jobs', data: { n: i + 1 } }));
const flow = await flows.add({ name: 'total', queueName: 'jobs', children });
console.log('total of its children:', await outcome(flow.job));

console.log('workers:', await queue.getWorkersCount()); // It finds them by name in CLIENT LIST.
console.log(JSON.stringify(await queue.getJobCounts('completed', 'failed', 'active', 'delayed', 'prioritized')));

await worker.close();
await Promise.all([flows.close(), events.close(), queue.close()]);
