# Listens to RSpec's reporter, so that the project's own formatters stay. It writes one JSON object a line.

module CounterfoilRSpec
  FOLDER = ENV.delete("COUNTERFOIL_REPORTS")
  OUTCOMES = { passed: "passed", failed: "failed", pending: "skipped" }.freeze

  class << self
    # Loading the json library here could clash with the version that the project's Gemfile names.
    def json(value)
      case value
      when Hash then "{#{value.compact.map { |key, each| "#{json(key.to_s)}:#{json(each)}" }.join(",")}}"
      when Array then "[#{value.map { |each| json(each) }.join(",")}]"
      when String then "\"#{value.dup.force_encoding("UTF-8").scrub.gsub(/["\\\x00-\x1f]/) { |each| format("\\u%04x", each.ord) }}\""
      else value.to_s
      end
    end

    def write(line)
      @file ||= File.open("#{FOLDER}/#{(Time.now.to_f * 1000).to_i}-#{Process.pid}-0.rspec.jsonl", "ab")
      @file.syswrite("#{json(line)}\n")
    end

    def entry(example, outcome)
      groups = example.example_group.parent_groups.reverse.map(&:description)
      # The title of an example that has none is made from its last check, and so differs when it is skipped or fails.
      title = example.metadata[:description_args].first.to_s
      error = example.exception
      { file: File.expand_path(example.metadata[:rerun_file_path]), names: groups + [title.empty? ? "example" : title],
        outcome: outcome, message: error && "#{error.class}: #{error.message}" }
    end
  end

  module Listener
    def start(*)
      CounterfoilRSpec.write({})
      super
    end

    def example_started(example)
      CounterfoilRSpec.write(running: CounterfoilRSpec.entry(example, "failed"))
      super
    end

    def example_finished(example)
      CounterfoilRSpec.write(test: CounterfoilRSpec.entry(example, OUTCOMES[example.execution_result.status]))
      super
    end

    # One file that does not load keeps every example from running.
    def notify_non_example_exception(error, context)
      whole = examples.empty? ? { group: "unloadable", folder: Dir.pwd } : { group: "ran" }
      CounterfoilRSpec.write(test: { label: "rspec", names: [], outcome: "failed", message: "#{context} #{error.message}", **whole })
      super
    end

    # RSpec also finishes when an example calls `exit`.
    def finish
      CounterfoilRSpec.write(stoppedEarly: fail_fast_limit_met? || false, end: true) unless $!.is_a?(SystemExit)
      super
    end
  end

  RSpec::Core::Reporter.prepend(Listener) if FOLDER
end
