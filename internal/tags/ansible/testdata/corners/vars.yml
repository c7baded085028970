# The variables that cases.tsv reads.
series: "2026.10"
short: 2026.10
whole: 3.0
seven: 7
zero: 0
nothing:
blank: ""
word_no: "no"
word_false: "False"
switch: "{{ false }}"
lower_false: "{{ 'false' }}"
kept_text: "{{ false | string }}"
via_nothing: "{{ nothing }}"
via_seven: "{{ seven }}"
via_zero: "{{ zero }}"
spaced_seven: "{{ seven }} "
via_absent: "v{{ absent }}"
twice_absent: "{{ via_absent }}"
ping: "{{ pong }}"
pong: "{{ ping }}"
itself: "{{ itself | default('a') }}"
mixed: [a, 1, 2.0, yes, ~]
versions: {api: "{{ series }}", 1: one, 2024.2: dalmatian, items: listed}
via_versions: "{{ versions }}"
base: &base {distro: debian, arch: amd64}
other: &other {distro: rocky, libc: glibc}
merged: {arch: arm64, <<: [*base, *other]}
anchored: &anchored 1.2.3
aliased: *anchored
day: 2026-10-08
octal: 0755
not_octal: 09
new_octal: 0o17
hex: 0x1F
binary: 0b11
grouped: 1_000
minutes: 1:30
seconds: 1:30.5
no_dot: 1e3
exponent: 1.0e+3
large: 1.5e+20
small: 0.00001
half: .5
minus_half: -.5
huge: 123456789012345678901234567890
endless: .inf
letter: y
shut: Off
unsafe: !unsafe "{{ series }}"
forced: !!str 1.10
folded: >-
  {%- if true -%}
   a
  {%- endif %}
block: |-
  {% if switch %}
  a
  {% elif seven > 6 %}
  b{% else %}
  c
  {% endif %}
no_else: "{{ 'a' if false }}"
sums: {3.7.0: aa, 3.6.10: bb, 3.6.9: cc}
url: r.example/ose-${component}:${version}
