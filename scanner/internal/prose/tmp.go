package prose

type destination struct{}
type trigger struct{}
