package sweep

import (
	"context"
	"log/slog"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/trashgym/trashgym/agents"
	"github.com/trashgym/trashgym/agents/arena"
	"github.com/trashgym/trashgym/configs"
	"github.com/trashgym/trashgym/env"
	"github.com/trashgym/trashgym/internal/datafile"
	"github.com/trashgym/trashgym/internal/input"
)

// formatVersion is that of a sweep file.
const formatVersion = 1

// readPlan returns the plan of a sweep file for the folder dir. It starts a game that is another
// program, so the caller stops the plan's engine.
func readPlan(ctx context.Context, path, dir string, log *slog.Logger) (*plan, error) {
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
	p := &plan{dir: dir, log: log, seed: 1, games: 20_000}
	if err := p.load(); err != nil {
		return nil, err
	}
	if err := p.readSections(ctx, top); err != nil {
		return nil, p.engine.Stop(err)
	}
	return p, nil
}

func (p *plan) readSections(ctx context.Context, top section) error {
	if err := p.readConfig(ctx, top["config"]); err != nil {
		return err
	}
	if err := p.readSeeds(top); err != nil {
		return err
	}
	if err := p.readRank(ctx, top["rank"]); err != nil {
		return err
	}
	return p.readSettings(top)
}

// checkVersion comes first, because a newer file may have keys that are unknown here.
func checkVersion(root *datafile.Node) error {
	for _, n := range root.Children {
		if input.Fold(n.Key) != "version" {
			continue
		}
		version, err := input.Int(n.Text, 1, math.MaxInt32)
		if err != nil {
			return n.Errorf("version: %w", err)
		}
		if version > formatVersion {
			return input.Newer(n.File, version, formatVersion)
		}
	}
	return nil
}

// readConfig reads what all trials share.
func (p *plan) readConfig(ctx context.Context, n *datafile.Node) error {
	shared, err := configLayer(n)
	if err != nil {
		return err
	}
	if p.stored.Version == 1 && len(shared.Options) > 0 { // in such a folder, rule options replace a mix
		shared.SetTables(nil)
	}
	p.shared = configs.Stack{Files: []configs.Layer{shared}}
	if agents.IsCommand(p.shared.Game()) {
		p.engine, err = p.agents.StartEngine(ctx, p.shared.Game())
		if err != nil {
			return err
		}
	}
	if err := p.resolveConfig(); err != nil {
		return n.Errorf("config: %w", err)
	}
	if p.base.Time != 0 {
		return n.Errorf("config: time cannot be used in a sweep, because %s", fixedKeys["time"])
	}
	p.payoff, err = env.PayoffOf(ctx, p.table)
	return err
}

// configLayer reads config keys, or the config file that n names.
func configLayer(n *datafile.Node) (configs.Layer, error) {
	switch {
	case n.Kind == datafile.List:
		return configs.Layer{}, n.Errorf("config must hold config keys, or name a config file")
	case n.Kind != datafile.Scalar:
		return configs.FromNode(n)
	case filepath.IsAbs(n.Text):
		return configs.ReadFile(n.Text)
	}
	return configs.ReadFile(filepath.Join(filepath.Dir(n.File), n.Text))
}

// resolveConfig lays the shared keys over the inherited ones, and sets up the first table.
func (p *plan) resolveConfig() (err error) {
	if p.stored.Version != 1 {
		followed, err := p.shared.FollowInit(p.agents.Open)
		if err != nil {
			return err
		}
		if followed {
			p.log.Info("the game and the rules come from the policy that init names")
		}
	}
	p.base, err = p.shared.Config(p.inherit)
	if err != nil {
		return err
	}
	p.table, err = p.base.FirstTable()
	return err
}

func (p *plan) readSeeds(top section) error {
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

func (p *plan) readRank(ctx context.Context, n *datafile.Node) error {
	rank, err := fields(n, "by", "opponents", "games")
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
	unsaid := p.by == "" && rank["opponents"].Kind == datafile.Null && rank["games"].Kind == datafile.Null
	if unsaid && p.suitsExploitability(ctx) {
		p.by = ByExploitability
	}
	if err := scalar(rank["games"], &p.games, count(arena.MaxGames)); err != nil {
		return err
	}
	return p.readOpponents(rank["opponents"])
}

func (p *plan) readOpponents(opponents *datafile.Node) error {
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
		p.opponentNames = append(p.opponentNames, strings.TrimSpace(n.Text))
	}
	if err := p.seatOpponents(); err != nil {
		return opponents.Errorf("opponents: %w", err)
	}
	return nil
}

func (p *plan) readSettings(top section) error {
	search, samples := "grid", 0
	if err := scalar(top["search"], &search, oneOf("grid", "random")); err != nil {
		return err
	}
	if err := scalar(top["samples"], &samples, count(maxSettings)); err != nil {
		return err
	}
	if (search == "random") != (samples > 0) {
		return top["samples"].Errorf(`"search: random" and "samples: N", the number of settings to draw, go together`)
	}
	vary := top["vary"]
	if vary.Kind == datafile.Scalar || vary.Kind == datafile.List {
		return vary.Errorf("vary must hold config keys with their values, like \"ppo.epochs: [1, 2]\"")
	}
	s := space{base: p.base, optionsReplaceMix: p.stored.Version == 1, seen: datafile.Once{}}
	if err := s.read("", vary); err != nil {
		return err
	}
	if err := p.fit(s.axes); err != nil {
		return err
	}
	s.base = p.base
	points, err := s.points(samples, p.seed)
	if err != nil {
		return vary.Errorf("%w", err)
	}
	trials := len(points) * len(p.seeds)
	if trials > maxTrials {
		return vary.Errorf("%d settings with %d seeds make %d trials; the limit is %d",
			len(points), len(p.seeds), trials, maxTrials)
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
	p.dropRepeats()
	return nil
}
