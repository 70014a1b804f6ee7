packages:
  - packages/*
engineStrict: true
ignoredBuiltDependencies:
  - esbuild
