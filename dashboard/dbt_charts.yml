sources:
  marts:
    type: dbt_profile  # The profile of the dbt project that the page is built for.
