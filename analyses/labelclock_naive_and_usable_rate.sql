-- How far off is the rate that a left join gives, where every row without an outcome is a 0?
select
    label_name,
    cast(naive_rate as decimal(4, 3)) as naive_rate,
    cast(usable_rate as decimal(4, 3)) as usable_rate,
    usable_rows,
    eligible_rows
from {{ ref('labelclock__positive_rates') }}
where grain = 'overall'
order by label_name
