module github.com/skillvet/skillvet

go 1.26.8
