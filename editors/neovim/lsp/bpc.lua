-- Returns the name of a buffer whose text is not the one that an edit was made for.
local function changed_since(edit)
  for _, change in ipairs(edit and edit.documentChanges or {}) do
    if change.textDocument then
      local buffer, version = vim.uri_to_bufnr(change.textDocument.uri), change.textDocument.version
      local changed = vim.bo[buffer].modified -- an edit with no version was made for the file on the disk
      if type(version) == "number" then
        changed = version ~= vim.lsp.util.buf_versions[buffer]
      end
      if changed then
        return vim.fn.bufname(buffer)
      end
    end
  end
end

return {
  cmd = { "bp-lsp" },
  -- Markdown is here for agent files.
  filetypes = { "json", "yaml", "lua", "markdown" },
  root_markers = { ".git", "bpc.yaml", "bpc.yml" },
  -- The server finds each file's project by itself, and a second one would not see the first one's buffers.
  reuse_client = function(client, config)
    return client.name == config.name and not client:is_stopped()
  end,
  handlers = {
    -- Neovim checks the version of only the first file in an edit.
    ["textDocument/rename"] = function(err, edit, ...)
      local changed = changed_since(edit)
      if changed then
        return vim.notify(changed .. " has changes that bp-lsp has not seen. Save it, and rename again.", vim.log.levels.ERROR)
      end
      return vim.lsp.handlers["textDocument/rename"](err, edit, ...)
    end,
  },
  -- Without this, CTRL-X CTRL-O inserts a snippet as bare text. It opens no menu unprompted.
  on_attach = function(client, buffer)
    vim.lsp.completion.enable(true, client.id, buffer)
  end,
}
