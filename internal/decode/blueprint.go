package decode

import (
	"regexp"
	"strconv"
	"sync"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/contract"
	"github.com/bpc/bpc/internal/syntax"
)

func (d *decoder) blueprint(n *syntax.Node) *blueprint.Blueprint {
	b := &blueprint.Blueprint{Strategy: blueprint.Strategy{StrictRefs: true, StrictKind: true}, DefaultAgentKind: blueprint.AgentOperator}
	o := d.open(n, &b.Part)
	defer o.close()
	b.SchemaVersion = o.str("schema_version", defaulted)
	if b.SchemaVersion != nil && !isSemver(b.SchemaVersion.Text) {
		o.wrong("schema_version", b.SchemaVersion.Src)
	}
	b.ID = o.str("id", required)
	b.Flow = o.node("flow")
	b.Agents = declarations(&o, "agents", "name", d.agent)
	b.Operators = declarations(&o, "operators", "name", d.operator)
	b.Metas = declarations(&o, "metas", "name", d.namedMeta)
	b.Audits = declarations(&o, "audits", "agent", d.audit)
	b.Runners = declarations(&o, "runners", "name", d.namedRunner)
	b.Subprocesses = declarations(&o, "subprocesses", "name", d.subprocess)
	embedded(&o, "hints", &b.Hints, d.hints)
	b.LaunchSchema = contract.Read(b.Hints.Global.Get(contract.LaunchKey))
	embedded(&o, "strategy", &b.Strategy, d.strategy)
	embedded(&o, "metadata", &b.Metadata, d.metadata)
	embedded(&o, "spawner_hints", &b.SpawnerHints, d.spawnerHints)
	if kind := o.agentKind("default_agent_kind", defaulted); kind != "" {
		b.DefaultAgentKind = kind
	}
	b.DefaultOperatorKind = o.operatorKind("default_operator_kind")
	b.DefaultInitCtx = o.value("default_init_ctx", nullable)
	b.DefaultAgentCtx = o.value("default_agent_ctx", nullable)
	b.DefaultContextPolicy = nested(&o, "default_context_policy", nullable, d.contextPolicy)
	b.ProjectionPlacement = nested(&o, "projection_placement", nullable, d.placement)
	b.DegradationPolicy = o.enum("degradation_policy", nullable, "warn", "fail")
	b.DefaultRunner = o.str("default_runner", nullable)
	b.CheckPolicy = o.enum("check_policy", nullable, "silent", "warn", "strict")
	b.RefIncludes = o.strings("blueprint_ref_includes", defaulted)
	return b
}

var semver = sync.OnceValue(func() *regexp.Regexp {
	const number, word = `(0|[1-9]\d*)`, `[0-9A-Za-z-]`
	const pre = `(?:0|[1-9]\d*|\d*[A-Za-z-]` + word + `*)`
	return regexp.MustCompile(`^` + number + `\.` + number + `\.` + number +
		`(?:-` + pre + `(?:\.` + pre + `)*)?(?:\+` + word + `+(?:\.` + word + `+)*)?$`)
})

func isSemver(text string) bool {
	match := semver().FindStringSubmatch(text)
	for i := 1; i < len(match); i++ {
		if _, err := strconv.ParseUint(match[i], 10, 64); err != nil {
			return false
		}
	}
	return match != nil
}

func (d *decoder) namedMeta(n *syntax.Node) *blueprint.NamedMeta {
	m := new(blueprint.NamedMeta)
	o := d.open(n, &m.Part)
	defer o.close()
	m.Name = o.str("name", required)
	m.Ctx = o.value("ctx", required)
	return m
}

func (d *decoder) audit(n *syntax.Node) *blueprint.Audit {
	a := new(blueprint.Audit)
	o := d.open(n, &a.Part)
	defer o.close()
	a.Agent = o.str("agent", required)
	a.Steps = o.strings("steps", nullable)
	a.Mode = o.enum("mode", defaulted, "async", "sync")
	return a
}

func (d *decoder) hints(n *syntax.Node) *blueprint.Hints {
	h := new(blueprint.Hints)
	o := d.open(n, &h.Part)
	defer o.close()
	if perAgent := o.typed("per_agent", defaulted, syntax.Object); perAgent != nil {
		h.PerAgent = perAgent.Children
	}
	h.Global = o.value("global", nullable)
	return h
}

func (d *decoder) strategy(n *syntax.Node) *blueprint.Strategy {
	s := new(blueprint.Strategy)
	o := d.open(n, &s.Part)
	defer o.close()
	s.StrictRefs = o.boolean("strict_refs", defaulted, true)
	s.StrictKind = o.boolean("strict_kind", defaulted, true)
	s.StrictBinding = o.boolean("strict_binding", defaulted, false)
	return s
}

func (d *decoder) spawnerHints(n *syntax.Node) *blueprint.SpawnerHints {
	h := new(blueprint.SpawnerHints)
	o := d.open(n, &h.Part)
	defer o.close()
	h.Layers = o.strings("layers", defaulted)
	return h
}

func (d *decoder) placement(n *syntax.Node) *blueprint.PlacementSpec {
	p := new(blueprint.PlacementSpec)
	o := d.open(n, &p.Part)
	defer o.close()
	p.Root = o.str("root", nullable)
	p.DirTemplate = o.str("dir_template", nullable)
	return p
}

func (d *decoder) metadata(n *syntax.Node) *blueprint.Metadata {
	m := new(blueprint.Metadata)
	o := d.open(n, &m.Part)
	defer o.close()
	m.Description = o.str("description", nullable)
	m.VersionLabel = o.str("version_label", nullable)
	m.ProjectNameAlias = o.str("project_name_alias", nullable)
	m.Tags = o.strings("tags", defaulted)
	m.DefaultRunTTLSecs = o.unsigned("default_run_ttl_secs", nullable, 64)
	m.StrictVerdictHandling = o.boolean("strict_verdict_handling", nullable, false)
	m.Lints = o.lints()
	embedded(&o, "origin", &m.Origin, d.origin)
	return m
}

func (d *decoder) origin(n *syntax.Node) *blueprint.Origin {
	origin := new(blueprint.Origin)
	o := d.open(n, &origin.Part)
	defer o.abandon() // the one object that takes unknown keys
	origin.Kind = o.enum("kind", required, "inline", "file", "algo")
	switch origin.Kind.String() {
	case "file":
		origin.Path = o.str("path", required)
	case "algo":
		origin.SessionID = o.str("session_id", required)
	}
	return origin
}

func (o *object) lints() []blueprint.Lint {
	var lints []blueprint.Lint
	for _, s := range o.stringsIn("lints", o.typed("lints", nullable, syntax.Object)) {
		switch level := blueprint.Level(s.Text); level {
		case blueprint.Allow, blueprint.Warn, blueprint.Deny:
			lints = append(lints, blueprint.Lint{Key: s.Src.Key, Level: level, Src: s.Src})
		default:
			o.wrong("lints", s.Src)
		}
	}
	return lints
}
