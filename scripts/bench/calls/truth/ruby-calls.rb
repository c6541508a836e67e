# Runs a project's tests, and writes what each line of lib/ called to the file that TRACE names.
require 'json'
require 'set'

LIB = File.expand_path('lib') + '/'
calls = Hash.new { |all, site| all[site] = Set.new }
at_exit { File.write(ENV.fetch('TRACE'), JSON.generate(calls.map { |site, targets| [*site, targets.to_a] })) }

# A call of an override is a call of what it overrides too.
declarations = Hash.new do |known, (owner, name)|
  known[[owner, name]] = owner.ancestors.filter_map do |each|
    each.instance_method(name).source_location if each.method_defined?(name, false) || each.private_method_defined?(name, false)
  end
end

trace = TracePoint.new(:call, :c_call) do |point|
  site = point.event == :call ? caller_locations(2, 1).first : point
  next unless site&.path&.start_with?(LIB)

  calls[[site.path, site.lineno, point.callee_id]].merge(declarations[[point.defined_class, point.callee_id]])
end

$LOAD_PATH.unshift(LIB, File.expand_path('test'))
Dir['test/**/{*_test,test_*}.rb'].sort.each do |file|
  require File.expand_path(file)
rescue LoadError => e
  warn e.message
end
trace.enable
