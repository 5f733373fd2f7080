# For each number in a run's JSON, a gate that it equals itself. Threads are summed, so they are left out.
def steps: map(if type == "number" then "[\(.)]" else ".\(.)" end) | join("");

paths(numbers) as $path
| getpath($path) as $value
| $path
| if .[0] == "engines" then .[1] + (.[2:] | steps)
  elif .[0] == "frames" then "frames[\(.[1])]" + (.[2:] | steps)
  elif .[0] == "version" or .[0] == "clients" or .[0] == "processes" then empty
  else .[0] + (.[1:] | steps) end
| "\(.) == \($value)"
