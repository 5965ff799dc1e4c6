vim.cmd("filetype on")
vim.lsp.enable("bpc")

local function text(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer or 0, 0, -1, true), "\n")
end

local function await(what, happened)
  if not vim.wait(30000, happened, 10) then
    error(("no %s in\n%s\nwith %s"):format(what, text(), vim.inspect(vim.diagnostic.get(0))), 2)
  end
end

local function keys(typed)
  vim.api.nvim_feedkeys(vim.keycode(typed), "tx", false)
end

local function go(pattern)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(pattern, "c") > 0, pattern)
end

local function open(name)
  vim.cmd.edit(name)
  await("server", function() return #vim.lsp.get_clients({ bufnr = 0, name = "bpc" }) == 1 end)
end

local function squiggle(rule, marked)
  await(rule .. " on " .. marked, function()
    local all = vim.diagnostic.get(0)
    local d = all[1]
    return #all == 1 and d.code == rule
      and vim.api.nvim_buf_get_text(0, d.lnum, d.col, d.end_lnum, d.end_col, {})[1] == marked
  end)
end

local function clean()
  await("clean file", function() return #vim.diagnostic.get(0) == 0 end)
end

vim.fn.writefile({ "---", "name: writer", "---", "Write." }, "writer.md")
vim.fn.writefile({
  "id: demo",
  "flow:",
  "  kind: seq",
  "  children:",
  "    - {kind: step, in: {op: lit, value: 😀é}, ref: planner, out: {op: path, at: $.plan}}",
  "    - {kind: step, ref: writer, in: {op: path, at: $.plan}, out: {op: path, at: $.text}}",
  "agents:",
  "  - {name: planner, kind: rust_fn, spec: {fn_id: p}}",
  "  - {$agent_md: writer.md, kind: rust_fn, spec: {fn_id: w}}",
}, "demo.yaml")
open("demo.yaml")
local demo, original = vim.api.nvim_get_current_buf(), text()

-- A squiggle while typing, and its fix.
go([[ref: plan\zsner]])
keys("ix<Esc>")
squiggle("unresolved-agent-ref", "planxner")
vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.title:find('"planner"') ~= nil end })
await("fix", function() return text() == original end)
clean()

-- Completion.
go([[ref: wr\zsiter]])
keys("dw")
squiggle("unresolved-agent-ref", "wr")
local client = vim.lsp.get_clients({ bufnr = 0 })[1]
local answer = client:request_sync("textDocument/completion", vim.lsp.util.make_position_params(0, client.offset_encoding), 30000)
local item = assert(vim.iter(answer.result.items):find(function(i) return i.label == "writer" end), vim.inspect(answer))
vim.lsp.util.apply_text_edits({ item.textEdit }, demo, client.offset_encoding)
assert(text() == original, text())
clean()

-- A jump into the agent's file, and a rename across both.
go([[ref: \zswriter]])
vim.lsp.buf.definition()
await("jump", function() return vim.api.nvim_get_current_line() == "name: writer" end)
local agent = vim.api.nvim_get_current_buf()
vim.api.nvim_set_current_buf(demo)
go([[ref: \zswriter]])
vim.lsp.buf.rename("author")
await("rename", function() return text():find("ref: author") and text(agent):find("name: author") end)

-- The unsaved agent file is what counts.
vim.api.nvim_buf_set_lines(agent, 1, 2, true, { "name: poet" })
squiggle("unresolved-agent-ref", "author")
vim.api.nvim_buf_set_lines(agent, 1, 2, true, { "name: author" })
clean()

-- Lua.
open("review.bp.lua")
go([[agent = "revi\zsewer"]])
keys("x")
squiggle("unresolved-agent-ref", "reviwer")

-- One server serves a repository, though it has a bpc.yaml further down, so it sees the unsaved agent file.
vim.fn.mkdir("repo/.git", "p")
vim.fn.mkdir("repo/agents")
vim.fn.mkdir("repo/flows")
vim.fn.writefile({ "include: [../agents]" }, "repo/flows/bpc.yaml")
for _, name in ipairs({ "coder.md", "tester.agent" }) do
  vim.fn.writefile({ "---", "name: " .. vim.fn.fnamemodify(name, ":r"), "---", "Work." }, "repo/agents/" .. name)
end
vim.fn.writefile({
  "id: a",
  "flow: {kind: step, ref: coder, in: {op: lit, value: 1}, out: {op: path, at: $.y}}",
  "agents:",
  "  - {$agent_md: coder.md, kind: rust_fn, spec: {fn_id: c}}",
  "  - {$agent_md: tester.agent, kind: rust_fn, spec: {fn_id: t}}",
  "audits: [{agent: tester}]",
}, "repo/flows/a.bp.yaml")
open("repo/agents/coder.md")
local coder = vim.api.nvim_get_current_buf()
vim.fn.append(1, "description: Writes the patch")
open("repo/flows/a.bp.yaml")
local flow = vim.api.nvim_get_current_buf()
assert(#vim.lsp.get_clients({ name = "bpc" }) == 1, "a second server was started")
go([[ref: \zscoder]])
vim.lsp.buf.rename("builder")
await("rename", function() return text():find("ref: builder") end)
assert(text(coder) == "---\ndescription: Writes the patch\nname: builder\n---\nWork.", text(coder))

-- A rename is refused if it would land on unsaved text that the server is not sent.
vim.cmd.edit("repo/agents/tester.agent")
vim.fn.append(1, "description: Tests the patch")
local tester, before, told = vim.api.nvim_get_current_buf(), text(), ""
vim.notify = function(message) told = message end
vim.api.nvim_set_current_buf(flow)
go([[agent: \zstester]])
vim.lsp.buf.rename("prover")
await("refusal", function() return told:find("tester.agent has changes", 1, true) end)
assert(text(tester) == before and text():find("agent: tester"), text(tester))

print("all done")
