# The jobs that jobs.rb enqueues and its Sidekiq process runs.
require "sidekiq"

REDIS = {url: "redis://127.0.0.1:#{ENV.fetch("REDIS_PORT")}"}.freeze
Sidekiq.configure_client { |config| config.redis = REDIS }
Sidekiq.configure_server { |config| config.redis = REDIS }

class Task
  include Sidekiq::Job

  def report(list, value)
    Sidekiq.redis { |redis| redis.rpush(list, value.to_s) }
  end
end

class Square < Task
  def perform(n) = report("squares", n * n)
end

class Note < Task
  def perform(text) = report("notes", text)
end

class IsPast < Task
  def perform(moment) = report("past", Time.now.to_f >= moment)
end

class Sleep < Task
  def perform(seconds)
    report("asleep", seconds)
    sleep(seconds)
    report("awake", seconds)
  end
end

class Flaky < Task
  sidekiq_options retry: 2
  sidekiq_retry_in { 1000 }

  def perform(failures)
    attempt = Sidekiq.redis { |redis| redis.incr("attempts:#{jid}") }
    raise "not this time" if attempt <= failures

    report("attempt", attempt)
  end
end
