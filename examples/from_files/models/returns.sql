{{ labelclock.read_file('data/returns.csv') }}
