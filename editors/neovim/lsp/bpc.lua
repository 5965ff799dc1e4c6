return {
  cmd = { "bp-lsp" },
  -- Markdown is here for agent files: their unsaved changes count, and a rename reaches them.
  filetypes = { "json", "yaml", "lua", "markdown" },
  root_markers = { "bpc.yaml", ".git" },
  -- Without this, CTRL-X CTRL-O inserts a snippet as bare text. It opens no menu unprompted.
  on_attach = function(client, buffer)
    vim.lsp.completion.enable(true, client.id, buffer)
  end,
}
