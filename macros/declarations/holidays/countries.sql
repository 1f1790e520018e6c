{#- Written by tools/make_holidays.py from holidays 0.111. -#}
{% macro holiday_countries() %}{% do return('AT BE BG CY CZ DE DK EE ES FI FR GB GR HR HU IE IT JP KR LT LU LV MT NL PL PT RO SE SI SK US'.split()) %}{% endmacro %}
