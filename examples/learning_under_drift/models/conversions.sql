select
    id,
    converted_at
from 'impressions.parquet'
where converted_at is not null
