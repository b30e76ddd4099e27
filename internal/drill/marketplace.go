package drill

import (
	"archive/zip"
	"context"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/skillvet/skillvet/internal/indicator"
	"github.com/skillvet/skillvet/internal/vetting"
	"github.com/skillvet/skillvet/internal/vetting/sketch"
	"github.com/skillvet/skillvet/scanner/report"
)

// One skill in templateShare has the same text, but for some words.
const templateShare = 20

// marketplace is a seeded database in which each skill has addresses, files and a sketch of its own.
type marketplace struct{ versions int }

func (m marketplace) skills() int { return longSkills + (m.versions-longSkills*longHistory)/5 }

// linkingSkill is a typical skill that also links to a site, an account and a download.
func linkingSkill(n int) files {
	skill, _ := typicalFiles(n)
	skill["SKILL.md"] += fmt.Sprintf("\nThe manual is at https://new-%d.example.invalid/docs and the source at https://github.com/new-%[1]d/report.\n\n"+
		"The viewer's download page is https://www.site-%[1]d.example.invalid/get.\n", n)
	return skill
}

func (m marketplace) seed(ctx context.Context, server *process) error {
	err := server.seedWith(ctx, linkingSkill(0).zip(zip.Deflate), func(tx pgx.Tx) error {
		if err := multiply(ctx, tx, m.versions, "indicators", "inventories", "audit_log"); err != nil {
			return err
		}
		// In the same transaction, or the service would start to index the copies itself.
		rows, _ := tx.Query(ctx, "SELECT id - $1, skill_id - $1 FROM versions WHERE id >= $1 ORDER BY id", seedBase)
		copies, err := pgx.CollectRows(rows, pgx.RowToStructByPos[seeded])
		if err != nil {
			return err
		}
		return index(ctx, tx, copies)
	})
	if err != nil {
		return err
	}
	// Otherwise the seed would be written out during the measurement.
	_, err = server.site.db.Exec(ctx, "CHECKPOINT")
	return err
}

// seeded numbers a copied version and its skill from zero.
type seeded struct{ Version, Skill int }

// index writes the rows that scans of that many different skills would have left.
func index(ctx context.Context, tx pgx.Tx, copies []seeded) error {
	if _, err := tx.Exec(ctx, "SET LOCAL session_replication_role = replica; CREATE TEMP TABLE sketches (version_id bigint, sketch bytea) ON COMMIT DROP"); err != nil {
		return err
	}
	type row = []any
	banded := map[[2]int64]bool{}
	for batch := range slices.Chunk(copies, 5000) {
		var keys, bands, sketches []row
		for _, c := range batch {
			id, skillID, packed := seedBase+c.Version, int64(seedBase+c.Skill), c.sketch()
			for key := range c.keys() {
				keys = append(keys, row{string(key.Kind), key.Value, id})
			}
			for _, band := range sketch.Bands(packed) {
				if !banded[[2]int64{band, skillID}] {
					bands, banded[[2]int64{band, skillID}] = append(bands, row{band, skillID, id}), true
				}
			}
			sketches = append(sketches, row{id, packed})
		}
		for _, table := range []struct {
			name    string
			columns []string
			rows    []row
		}{
			{"indicators", []string{"kind", "value", "version_id"}, keys},
			{"sketch_bands", []string{"band", "skill_id", "version_id"}, bands},
			{"sketches", []string{"version_id", "sketch"}, sketches},
		} {
			if _, err := tx.CopyFrom(ctx, pgx.Identifier{table.name}, table.columns, pgx.CopyFromRows(table.rows)); err != nil {
				return err
			}
		}
	}
	_, err := tx.Exec(ctx, "INSERT INTO inventories (version_id, sketch, body) SELECT s.version_id, s.sketch, o.body FROM sketches s, inventories o")
	return err
}

// sketch is the same but for a tenth in two skills that follow each other, and
// in all that come from the template. A twentieth changes with each version.
func (c seeded) sketch() []byte {
	family := c.Skill/2 + 1
	if c.Skill%templateShare < 2 {
		family = 0
	}
	hashes := make([]uint32, 60)
	shared := rand.New(rand.NewPCG(0, uint64(family)))
	for i := range hashes {
		hashes[i] = shared.Uint32()
	}
	for level, edit := range []struct{ seed, count int }{{c.Skill, 6}, {c.Version, 3}} {
		own := rand.New(rand.NewPCG(uint64(level+1), uint64(edit.seed)))
		for range edit.count {
			hashes[own.IntN(len(hashes))] = own.Uint32()
		}
	}
	return sketch.Pack(hashes)
}

func fileDigest(version, file int) [sha256.Size]byte {
	return sha256.Sum256(fmt.Appendf(nil, "%d %d", version, file))
}

func (c seeded) keys() map[indicator.Key]bool {
	site := fmt.Sprintf("site-%d.example.invalid", c.Skill)
	keys := map[indicator.Key]bool{{Kind: vetting.SiteKey, Value: site}: true, {Kind: vetting.DownloadKey, Value: site}: true}
	add := func(kind report.IndicatorKind, value string) {
		for _, key := range indicator.Keys(report.Mention{Kind: kind, Value: value}) {
			keys[key] = true
		}
	}
	link := func(host, route string) { add(report.URLIndicator, indicator.Address(host, route, "")) }
	link("github.com", fmt.Sprintf("user-%d/skill-%d", c.Skill%seedPublishers, c.Skill))
	if c.Skill%10 == 0 {
		link(fmt.Sprintf("10.0.%d.%d", c.Skill/256%256, c.Skill%256), "")
		link("github.com", fmt.Sprint("popular/tool-", c.Skill%7))
	}
	for n := range 7 {
		link("api."+site, fmt.Sprint("v1/route-", n))
		add(report.FileIndicator, fmt.Sprintf("%x", fileDigest(c.Version, n)))
		// File names that read as hosts are in every skill.
		link(fmt.Sprintf("file-%d.md", c.Skill*n%50), "")
		add(report.PackageIndicator, fmt.Sprint("pkg:npm/library-", c.Skill*n%500))
	}
	return keys
}
