return {
  cmd = { "bp-lsp" },
  -- Markdown is here for agent files: their unsaved changes count, and a rename reaches them.
  filetypes = { "json", "yaml", "lua", "markdown" },
  root_markers = { "bpc.yaml", ".git" },
}
