name: Set up seedreel
description: Fetches seedreel's portable archive, checks its SHA-256, and puts the program on the PATH.
inputs:
  version:
    description: The release to fetch. The default is the version of the commit that this action comes from.
  archive:
    description: A path or URL of an archive, to use in place of a release's.
  sha256:
    description: The archive's SHA-256. The default is read from the file of its name with .sha256 added.
runs:
  using: composite
  steps:
    - shell: sh
      run: sh "$GITHUB_ACTION_PATH/install"
      env:
        VERSION: ${{ inputs.version }}
        ARCHIVE: ${{ inputs.archive }}
        SHA256: ${{ inputs.sha256 }}
        REPOSITORY: ${{ github.action_repository || github.repository }}
