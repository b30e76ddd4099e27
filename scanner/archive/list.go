package archive

// List reads an archive that need not be one skill, such as a repository's. It
// refuses what Open refuses of an archive's form, and leaves nested archives packed.
func List(data []byte, limits Limits) ([]File, error) {
	files, b, err := list(data, limits)
	if err != nil {
		return nil, err
	}
	if err := b.takeFiles(len(files)); err != nil {
		return nil, err
	}
	return files, nil
}

func list(data []byte, limits Limits) ([]File, *budget, error) {
	if err := limits.CheckUpload(int64(len(data))); err != nil {
		return nil, nil, err
	}
	b := newBudget(limits)
	files, err := readUpload(data, b)
	if err != nil {
		return nil, nil, err
	}
	files = unwrap(b.dropJunk(files))
	if err := checkCollisions(files); err != nil {
		return nil, nil, err
	}
	return files, b, nil
}
