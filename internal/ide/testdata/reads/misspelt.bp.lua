local F = require("flow_dsl")
local B = require("bp_dsl")
local function worker(name) return { name = name, kind = "rust_fn", spec = { fn_id = "work" } } end
local function ship() return F.step { agent = "shipper", input = F.p("$.notes"), out = F.p("$.shipped") } end
return B.bp {
  id = "misspelt",
  flow = F.seq {
    ship(),
    B.pipeline {
      B.stage "review" { agent = "reviewer", input = "$.issue" },
      B.stage "notes" { agent = "writer", input = "$.reveiw" },
    },
    ship(),
    F.branch { cond = F.p("$.late"), on_true = F.assign { at = F.p("$.extra"), value = 1 }, on_false = F.seq {} },
    F.assign { at = F.p("$.total"), value = F.p("$.extra") },
  },
  agents = { worker "reviewer", worker "writer", worker "shipper" },
}
