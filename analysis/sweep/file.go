package sweep

import (
	"context"
	"log/slog"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/configs"
	"github.com/trashgym/trashgym/internal/datafile"
	"github.com/trashgym/trashgym/internal/input"
)

// formatVersion is that of a sweep file.
const formatVersion = 1

// Read returns the plan of a sweep file, which may be YAML, JSON or TOML, for the folder dir.
// A sweep that has begun there keeps the defaults and the agents that it began with.
// It starts a game that is another program, so the caller ends with [Plan.Stop].
func Read(ctx context.Context, path, dir string, log *slog.Logger) (*Plan, error) {
	root, err := datafile.Read(path)
	if err != nil {
		return nil, err
	}
	if err := checkVersion(root); err != nil {
		return nil, err
	}
	top, err := fields(root, "version", "config", "search", "samples", "vary", "seeds", "seed", "rank")
	if err != nil {
		return nil, err
	}
	p := &Plan{dir: dir, log: log, seed: 1, games: 20_000}
	if err := p.recall(); err != nil {
		return nil, err
	}
	readConfig := func(top section) error { return p.readConfig(ctx, top) }
	for _, read := range []func(section) error{readConfig, p.readSeeds, p.readRank, p.readSettings} {
		if err := read(top); err != nil {
			return nil, p.Stop(err)
		}
	}
	return p, nil
}

// checkVersion comes first, because a newer file may have keys that are unknown here.
func checkVersion(root *datafile.Node) error {
	for _, n := range root.Children {
		if input.Fold(n.Key) != "version" {
			continue
		}
		if v, err := input.Int(n.Text, 1, math.MaxInt32); err != nil {
			return n.Errorf("version: %w", err)
		} else if v > formatVersion {
			return input.Newer(n.File, v, formatVersion)
		}
	}
	return nil
}

// section holds a Map's values by their keys' own spelling. A key that was left out has a Null node.
type section map[string]*datafile.Node

func fields(n *datafile.Node, keys ...string) (section, error) {
	if n.Kind != datafile.Map && n.Kind != datafile.Null {
		return nil, n.Errorf("%s must hold keys with values, indented under it", n.Key)
	}
	s := section{}
	for _, key := range keys {
		s[key] = &datafile.Node{Key: key, File: n.File}
	}
	for _, child := range n.Children {
		i, err := input.Choice(child.Key, keys)
		if err != nil {
			return nil, child.Errorf("key %w", err)
		}
		s[keys[i]] = child
	}
	return s, nil
}

// scalar parses the value of a key into dst, if it has one.
func scalar[T any](n *datafile.Node, dst *T, parse func(string) (T, error)) (err error) {
	if n.Kind == datafile.Null && n.Line > 0 {
		return n.Errorf("%s is blank: give it a value, or leave it out for the default", n.Key)
	} else if n.Kind == datafile.Null {
		return nil
	}
	if n.Kind != datafile.Scalar {
		return n.Errorf("%s takes a single value", n.Key)
	}
	if *dst, err = parse(n.Text); err != nil {
		return n.Errorf("%s: %w", n.Key, err)
	}
	return nil
}

func oneOf(choices ...string) func(string) (string, error) {
	return func(text string) (string, error) {
		i, err := input.Choice(text, choices)
		return choices[i], err
	}
}

func count(most int) func(string) (int, error) {
	return func(text string) (int, error) { return input.Int(text, 1, most) }
}

// splitNumber matches the second half of 0,001 or 1,000, which a list takes for an item of its own.
var splitNumber = regexp.MustCompile(`^0\d+$`)

// items returns the entries of a list of 1 to most, or an error that shows an example of one.
func items(n *datafile.Node, name string, most int, example string) ([]*datafile.Node, error) {
	if n.Kind != datafile.List || len(n.Children) == 0 {
		return nil, n.Errorf("%s must be a list, like %s", name, example)
	}
	if len(n.Children) > most {
		return nil, n.Errorf("%s has %d entries; the limit is %d", name, len(n.Children), most)
	}
	for _, item := range n.Children {
		switch {
		case item.Kind == datafile.Null:
			return nil, item.Errorf("%s has an empty entry", name)
		case splitNumber.MatchString(item.Text):
			return nil, item.Errorf("%s: %s is ambiguous: in a list a comma ends a value, so write decimals with a point, and no leading zeros",
				name, input.Quote(item.Text))
		}
	}
	return n.Children, nil
}

// readConfig reads what all trials share: config keys, or the path of a config file.
func (p *Plan) readConfig(ctx context.Context, top section) (err error) {
	n := top["config"]
	var shared configs.Layer
	switch {
	case n.Kind == datafile.List:
		return n.Errorf("config must hold config keys, or name a config file")
	case n.Kind != datafile.Scalar:
		shared, err = configs.FromNode(n)
	case filepath.IsAbs(n.Text):
		shared, err = configs.ReadFile(n.Text)
	default:
		shared, err = configs.ReadFile(filepath.Join(filepath.Dir(n.File), n.Text))
	}
	if err != nil {
		return err
	}
	if p.begun.Version == 1 && len(shared.Options) > 0 { // in such a folder, rule options replace a mix
		shared.SetTables(nil)
	}
	p.shared = configs.Stack{Files: []configs.Layer{shared}}
	if game := p.shared.Game(); agents.IsCommand(game) {
		if p.engine, err = p.agents.StartEngine(ctx, game); err != nil {
			return err
		}
	}
	if p.begun.Version != 1 {
		err = p.followInit()
	}
	if err == nil {
		p.base, err = p.shared.Config(p.inherit)
	}
	if err == nil {
		p.table, err = p.base.FirstTable()
	}
	if err != nil {
		return n.Errorf("config: %w", err)
	}
	if p.base.Time != 0 {
		return n.Errorf("config: time cannot be used in a sweep, because %s", fixedKeys["time"])
	}
	return nil
}

func (p *Plan) followInit() error {
	followed, err := p.shared.FollowInit(p.agents.Open)
	if followed {
		p.log.Info("the game and the rules come from the policy that init names")
	}
	return err
}

func (p *Plan) readSeeds(top section) error {
	list, err := items(top["seeds"], "seeds", maxSeeds, "[1, 2, 3]")
	if err != nil {
		return err
	}
	for _, n := range list {
		seed, err := input.Seed(n.Text)
		if err != nil {
			return n.Errorf("seeds: %w", err)
		}
		if slices.Contains(p.seeds, seed) {
			return n.Errorf("seeds has %d twice", seed)
		}
		p.seeds = append(p.seeds, seed)
	}
	return scalar(top["seed"], &p.seed, input.Seed)
}

func (p *Plan) readRank(top section) error {
	rank, err := fields(top["rank"], "by", "opponents", "games")
	if err != nil {
		return err
	}
	if err := scalar(rank["by"], &p.by, oneOf(ByWinRate, ByReward, ByExploitability)); err != nil {
		return err
	}
	for _, n := range []*datafile.Node{rank["opponents"], rank["games"]} {
		if p.by == ByExploitability && n.Kind != datafile.Null {
			return n.Errorf("rank: exploitability is exact and takes no %s; remove that key", n.Key)
		}
	}
	if p.by == "" && rank["opponents"].Kind == datafile.Null && rank["games"].Kind == datafile.Null && p.suitsExploitability() {
		p.by = ByExploitability
	}
	if err := scalar(rank["games"], &p.games, count(arena.MaxGames)); err != nil {
		return err
	}
	opponents := rank["opponents"]
	if opponents.Kind == datafile.Scalar {
		for _, name := range agents.Split(opponents.Text) {
			opponents.Children = append(opponents.Children, &datafile.Node{Kind: datafile.Scalar, Text: name})
		}
		opponents.Kind = datafile.List
	}
	if opponents.Kind != datafile.Null {
		if _, err := items(opponents, "opponents", maxOpponents, "[simple, expert]"); err != nil {
			return err
		}
	}
	for _, n := range opponents.Children {
		p.against = append(p.against, strings.TrimSpace(n.Text))
	}
	if err := p.seatOpponents(); err != nil {
		return opponents.Errorf("opponents: %w", err)
	}
	return nil
}

func (p *Plan) readSettings(top section) error {
	search, samples, vary := "grid", 0, top["vary"]
	if err := scalar(top["search"], &search, oneOf("grid", "random")); err != nil {
		return err
	}
	if err := scalar(top["samples"], &samples, count(maxSettings)); err != nil {
		return err
	}
	if (search == "random") != (samples > 0) {
		return top["samples"].Errorf(`"search: random" and "samples: N", the number of settings to draw, go together`)
	}
	if vary.Kind == datafile.Scalar || vary.Kind == datafile.List {
		return vary.Errorf("vary must hold config keys with their values, like \"ppo.epochs: [1, 2]\"")
	}
	s := space{base: p.base, optionsReplaceMix: p.begun.Version == 1, seen: datafile.Once{}}
	if err := s.read("", vary); err != nil {
		return err
	}
	points, err := s.points(samples, p.seed)
	if err != nil {
		return vary.Errorf("%w", err)
	}
	if trials := len(points) * len(p.seeds); trials > maxTrials {
		return vary.Errorf("%d settings with %d seeds make %d trials; the limit is %d", len(points), len(p.seeds), trials, maxTrials)
	}
	for _, a := range s.axes {
		p.keys = append(p.keys, a.key)
	}
	for _, point := range points {
		config, err := s.config(point...)
		if err == nil {
			err = p.check(config)
		}
		if err != nil {
			return vary.Errorf("cannot train with %s: %w", p.label(texts(point)), err)
		}
		p.settings = append(p.settings, setting{texts(point), config})
	}
	if err := p.checkEffects(); err != nil {
		return vary.Errorf("%w", err)
	}
	return nil
}
