select
    id,
    shown_at
from 'impressions.parquet'
