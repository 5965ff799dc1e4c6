-- Writes a patch for an issue and commits it, unless the reviewer still blocks it after two revisions.
local B = require("bp_dsl")
local team = require("lib.team")

return B.bp {
  id = "fix",
  hints = {
    global = {
      launch_schema = {
        type = "object",
        required = { "issue", "work_dir" },
        properties = {
          issue = { type = "string", description = "What is wrong." },
          work_dir = { type = "string", description = "The checkout to commit in." },
        },
      },
    },
  },

  -- The patch and its review share a parent, so that a revision can be given both.
  flow = B.pipeline {
    B.stage "code" { agent = "coder", input = "$.issue", out = "$.work.patch" },

    B.stage "review" {
      agent = "reviewer",
      input = B.from "code",
      out = "$.work.review",
      retry = {
        max = 2,
        -- The revision replaces the patch, which the next review and the commit read.
        fix = B.stage "revise" { agent = "coder", input = "$.work", out = "$.work.patch" },
      },
    },

    B.stage "commit" { agent = "commit", input = B.from "code" },

    halt_on = { "BLOCKED" },
  },

  agents = {
    team.coder,
    team.reviewer,
    { name = "commit", kind = "subprocess", runner = { backend = "subprocess", template = "git-commit" } },
  },
  operators = team.operators,
  subprocesses = {
    {
      name = "git-commit",
      argv = { "sh", "-c", "git apply --index && git commit --message 'Apply a reviewed patch'" },
      -- An agent's text goes in on standard input, where no shell reads it.
      stdin = "{prompt}\n",
      cwd = "{work_dir}",
    },
  },
}
