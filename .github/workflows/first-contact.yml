# Tries tickbench on the real Paper, Folia, Fabric and NeoForge. Start it from the Actions tab.
name: first-contact
on:
  workflow_dispatch:
    inputs:
      accept_eula:
        description: I have read https://aka.ms/MinecraftEULA, and agree to it
        type: boolean
        default: false

permissions:
  contents: read

jobs:
  doctor:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false

      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"

      - name: Install tickbench
        run: make .venv/installed

      - name: Try each server
        shell: bash # with pipefail
        env:
          ACCEPT_EULA: ${{ inputs.accept_eula }}
        run: make --silent first-contact | tee -a "$GITHUB_STEP_SUMMARY"

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: doctor
          path: results/doctor-*.zip
