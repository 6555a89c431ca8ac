# Runs jobs through Sidekiq processes, and prints what became of them. See JobQueuesTest.
require_relative "tasks"
require "sidekiq/api"

$stdout.sync = true
Sidekiq.configure_client { |config| config.logger = Logger.new($stderr) }

def start_worker(*options)
  spawn("sidekiq", "-r", "./tasks.rb", "-C", "sidekiq.yml", *options, out: :err)
end

def await
  sleep(0.01) until yield
end

def take(list, count = 1)
  await { Sidekiq.redis { |redis| redis.llen(list) } >= count }
  Sidekiq.redis { |redis| Array.new(count) { redis.lpop(list) } }
end

def stop(worker)
  Process.kill("TERM", worker)
  Process.wait2(worker).last.exitstatus
end

# Sidekiq adds many seconds to each retry's delay, which this cuts short.
def retry_twice
  retries = Sidekiq::RetrySet.new
  2.times do
    await { retries.size == 1 }
    retries.first.add_to_queue
  end
end

%w[low default high].each { |queue| Note.set(queue: queue).perform_async(queue) }
unwanted = Note.perform_in(1000, "unwanted")
stats = Sidekiq::Stats.new
puts "waiting: #{stats.queues.sort.to_h.map { |name, size| "#{name}=#{size}" }.join(" ")} scheduled=#{stats.scheduled_size}"
Sidekiq::ScheduledSet.new.find_job(unwanted).delete

# One thread shows the order in which queues are served.
single = start_worker("-c", "1")
puts "priorities: #{take("notes", 3).join(" ")}"
pool = start_worker("-c", "8")
await { Sidekiq::ProcessSet.new.size == 2 }
puts "threads: #{Sidekiq::ProcessSet.new.map { |process| process["concurrency"] }.sort.join(" ")}"

Sidekiq::Client.push_bulk("class" => Square, "args" => (1..2000).map { |n| [n] })
puts "each ran once: #{take("squares", 2000).map(&:to_i).sort == (1..2000).map { |n| n * n }}"

Flaky.perform_async(2)
retry_twice
puts "succeeded at attempt: #{take("attempt").first}"
Flaky.perform_async(3)
retry_twice
await { Sidekiq::DeadSet.new.size == 1 }
puts "gave up with: #{Sidekiq::DeadSet.new.first["error_message"]}"

IsPast.perform_in(0.3, Time.now.to_f + 0.3)
puts "waited out its delay: #{take("past").first}"

first_exit = stop(single)
[0.5, 1000].each { |seconds| Sleep.perform_async(seconds) }
take("asleep", 2)
puts "exit codes: #{first_exit} #{stop(pool)}"
puts "finished while stopping: #{take("awake").first}"
puts "put back: #{Sidekiq::Queue.new.map(&:args)}"
stats = Sidekiq::Stats.new
puts %w[processed failed dead_size retry_size scheduled_size processes_size].map { "#{_1}=#{stats.send(_1)}" }.join(" ")
