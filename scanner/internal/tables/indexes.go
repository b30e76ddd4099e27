package tables

import "strings"

var (
	officialIndexes = strings.Fields(`pypi.org pypi.python.org files.pythonhosted.org registry.npmjs.org registry.npmjs.com registry.yarnpkg.com
		npm.jsr.io crates.io rubygems.org proxy.golang.org sum.golang.org repo.packagist.org repo.anaconda.com clawhub.ai clawhub.com clawdhub.com`)
	// Public mirrors, and indexes in which only one vendor publishes.
	reputableIndexes = strings.Fields(`tuna.tsinghua.edu.cn mirrors.ustc.edu.cn mirrors.bfsu.edu.cn mirror.sjtu.edu.cn mirrors.aliyun.com pypi.douban.com
		pypi.doubanio.com mirrors.cloud.tencent.com mirrors.tencent.com repo.huaweicloud.com mirrors.huaweicloud.com mirrors.163.com mirror.baidu.com
		registry.npmmirror.com cnpmjs.org registry.nlark.com mirrors.tencentyun.com mirrors.volces.com hf-mirror.com
		registry.npm.taobao.org goproxy.cn goproxy.io rsproxy.cn gems.ruby-china.com piwheels.org download.pytorch.org
		pypi.nvidia.com pypi.ngc.nvidia.com developer.download.nvidia.com paddlepaddle.org.cn data.pyg.org wheels.vllm.ai flashinfer.ai repo.radeon.com
		pytorch-extension.intel.com download.openmmlab.com abetlen.github.io npm.pkg.github.com npm.fontawesome.com`)
)

// IsOfficialIndex reports whether an address is a package manager's default.
func IsOfficialIndex(url string) bool {
	return Host(url) != "test.pypi.org" && Within(Host(url), officialIndexes...)
}

// IsReputableIndex reports whether an address is a well-known mirror or vendor's index.
func IsReputableIndex(url string) bool {
	return Within(Host(url), reputableIndexes...) || strings.HasPrefix(url, "https://storage.googleapis.com/jax-releases/")
}

// IsCodeHost reports whether a host keeps public repositories with their history.
func IsCodeHost(host string) bool {
	return Within(host, "github.com", "githubusercontent.com", "gitlab.com", "bitbucket.org", "codeberg.org", "sr.ht", "gitee.com", "huggingface.co") &&
		!strings.HasPrefix(host, "gist.")
}

var placeholderLabels = NewWordSet("your yourcompany yourdomain yourorg my mycompany myorg custom company hostname host xxx")

// IsPlaceholderHost reports whether a host is one that a document asks its
// reader to replace. Anyone can register such a name, so it excuses no code.
func IsPlaceholderHost(host string) bool { return placeholderLabels.Any(Words(host)) }
