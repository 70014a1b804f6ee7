packages:
  - packages/*
engineStrict: true
ignoredBuiltDependencies:
  - "@parcel/watcher"
  - esbuild
  - unrs-resolver
  - yarn
  # Only the grammars' .wasm files are used, so their native parts are neither built nor needed.
  - tree-sitter-bash
  - tree-sitter-go
  - tree-sitter-java
  - tree-sitter-javascript
  - tree-sitter-python
  - tree-sitter-rust
  - tree-sitter-typescript
