{{ labelclock.read_file('data/orders.csv') }}
