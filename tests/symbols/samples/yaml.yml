"on": &events [push]
defaults: &defaults
  labels: {team: web}
{{- if .Values.debug }}
debug: {{ .Values.debug | quote }}
{{- end }}

# a NOTE
---
jobs:
  build:
    steps:
      - name: Test
        run: |
          fake: 1
          echo HIT
