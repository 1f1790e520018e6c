# What all boards share. Blue is observed, grey is naive or unknown, and orange is kept for estimates.
source: marts
style:
  frame: {margin: 0, card_padding: 0, min_height: 0}
  footer: {visible: false}
  timestamp: {visible: false}
  formats:
    # Significant digits, so that a rare outcome does not read as 0.
    rate: .3p
    share: .3~p
    figure: .3r
    change: +.3f
    days: ",.1f"
  charts:
    key: {type: legend, legend: {position: {edge: top}, title: {visible: false}}}
    bar: {padding: &room {top: 0, right: 0, bottom: 6, left: 0}}
    line: {padding: *room}
    table:
      font: {size: 13}
      symbol_mode: all
      max_lines: all
      pagination: {page_rows: 40}
