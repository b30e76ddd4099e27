package format

import (
	"cmp"
	"io"
	"slices"

	cdx "github.com/CycloneDX/cyclonedx-go"
	"github.com/package-url/packageurl-go"

	"github.com/skillvet/skillvet/internal/api"
	"github.com/skillvet/skillvet/internal/telemetry/buildinfo"
)

type cycloneDXLines struct{ w io.Writer }

// NewCycloneDX writes one line of JSON for each result: a CycloneDX 1.6 list of the skill's packages.
func NewCycloneDX(w io.Writer) Writer { return cycloneDXLines{w} }

func (c cycloneDXLines) Close() error { return nil }

func (c cycloneDXLines) Write(r Result) error {
	skill := api.Dependencies{Ref: api.Ref{Name: r.Target}, Listed: r.Report != nil && r.Failure == ""}
	if skill.Listed {
		skill.Name = cmp.Or(r.Name, r.Target)
		for _, p := range r.Packages {
			skill.Items = append(skill.Items, api.Dependency{Package: p})
		}
	}
	return WriteCycloneDX(c.w, skill)
}

const skillRef = "skill"

// WriteCycloneDX has no serial number or time, so the same skill gives the same bytes.
func WriteCycloneDX(w io.Writer, skill api.Dependencies) error {
	components, refs := []cdx.Component{}, []string{}
	for _, d := range skill.Items {
		components, refs = append(components, componentOf(d)), append(refs, d.PURL)
	}
	// A skill names what it installs, and seldom what those packages need.
	known := cdx.CompositionAggregateIncomplete
	if !skill.Listed {
		known = cdx.CompositionAggregateUnknown
	}
	return WriteJSON(w, cdx.BOM{
		JSONSchema: "http://cyclonedx.org/schema/bom-1.6.schema.json", BOMFormat: cdx.BOMFormat, SpecVersion: cdx.SpecVersion1_6, Version: 1,
		Metadata: &cdx.Metadata{
			Tools:     &cdx.ToolsChoice{Components: &[]cdx.Component{{Type: cdx.ComponentTypeApplication, Name: "skillvet", Version: buildinfo.Version()}}},
			Component: &cdx.Component{BOMRef: skillRef, Type: cdx.ComponentTypeApplication, Group: skill.Publisher, Name: skill.Name, Version: skill.Version},
		},
		Components:      &components,
		Dependencies:    &[]cdx.Dependency{{Ref: skillRef, Dependencies: &refs}},
		Compositions:    &[]cdx.Composition{{Aggregate: known, Dependencies: &[]cdx.BOMReference{skillRef}}},
		Vulnerabilities: vulnerabilitiesOf(skill.Items),
	})
}

func componentOf(d api.Dependency) cdx.Component {
	purl, _ := packageurl.FromString(d.PURL)
	component := cdx.Component{
		BOMRef: d.PURL, Type: cdx.ComponentTypeLibrary, Group: purl.Namespace, Name: cmp.Or(purl.Name, d.PURL), Version: purl.Version, PackageURL: d.PURL,
		Evidence: &cdx.Evidence{Occurrences: &[]cdx.EvidenceOccurrence{{Location: d.Path, Line: &d.Line}}},
	}
	properties := slices.DeleteFunc([]cdx.Property{
		{Name: "skillvet:requirement", Value: d.Requirement}, {Name: "skillvet:osv", Value: string(d.State)},
	}, func(p cdx.Property) bool { return p.Value == "" })
	if len(properties) > 0 {
		component.Properties = &properties
	}
	return component
}

func vulnerabilitiesOf(dependencies []api.Dependency) *[]cdx.Vulnerability {
	var all []cdx.Vulnerability
	for _, d := range dependencies {
		for _, a := range d.Advisories {
			v := cdx.Vulnerability{ID: a.ID, Source: &cdx.Source{Name: "OSV", URL: a.URL}, Description: a.Summary, Affects: &[]cdx.Affects{{Ref: d.PURL}}}
			if a.Fixed != "" {
				v.Recommendation = "Upgrade to " + a.Fixed + "."
			}
			all = append(all, v)
		}
	}
	if all == nil {
		return nil
	}
	return &all
}
