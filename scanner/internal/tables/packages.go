package tables

// popularPackages are the names worth imitating, by ecosystem.
var popularPackages = map[string]string{
	"pypi": `requests urllib3 httpx aiohttp certifi charset-normalizer websockets websocket-client beautifulsoup4 selenium playwright scrapy
		feedparser numpy pandas scipy matplotlib seaborn plotly polars pyarrow duckdb statsmodels sympy networkx scikit-learn scikit-image
		xgboost lightgbm tensorflow keras torch torchvision torchaudio transformers tokenizers datasets accelerate diffusers safetensors
		sentence-transformers huggingface-hub tiktoken openai anthropic langchain langchain-core langchain-community langchain-openai langgraph
		llama-index litellm chromadb fastmcp google-genai google-generativeai google-auth google-api-python-client google-cloud-storage boto3 botocore
		awscli azure-identity azure-storage-blob kubernetes docker ansible paramiko django djangorestframework flask flask-cors fastapi starlette uvicorn gunicorn
		werkzeug jinja2 markupsafe streamlit gradio celery redis pymongo pymysql psycopg2 psycopg2-binary asyncpg sqlalchemy alembic elasticsearch
		pydantic attrs marshmallow jsonschema simplejson pyyaml protobuf grpcio python-dateutil python-dotenv python-multipart python-docx python-pptx
		openpyxl xlsxwriter pypdf pypdf2 pymupdf pdfplumber reportlab pillow imageio opencv-python moviepy pytesseract markdown pygments
		cryptography pycryptodome pyopenssl pyjwt bcrypt oauthlib keyring colorama termcolor tabulate click typer loguru psutil tenacity
		setuptools virtualenv packaging typing-extensions importlib-metadata pytest pytest-cov pytest-asyncio coverage pylint flake8 black isort
		pre-commit pyinstaller ipython jupyter jupyterlab notebook pygame pyautogui pyperclip pynput pywin32 watchdog schedule jellyfish
		discord-py python-telegram-bot telethon slack-sdk tweepy twilio stripe sendgrid sentry-sdk pygithub gitpython yfinance yt-dlp youtube-dl
		youtube-transcript-api openai-whisper web3 eth-account solana ccxt python-binance bitcoinlib mnemonic qrcode faker lxml tqdm pytz nltk spacy`,
	"npm": `react react-dom react-router react-router-dom react-native react-scripts redux react-redux zustand angular svelte jquery bootstrap tailwindcss
		postcss autoprefixer styled-components classnames framer-motion lucide-react express fastify body-parser cookie-parser helmet morgan multer
		axios node-fetch cross-fetch undici request superagent form-data socket-io socket-io-client graphql lodash underscore moment dayjs date-fns
		bluebird async chalk colors picocolors commander yargs minimist inquirer debug dotenv cross-env cross-spawn fs-extra rimraf mkdirp chokidar
		semver nanoid js-yaml cheerio jsdom marked markdown-it handlebars puppeteer puppeteer-core playwright playwright-core selenium-webdriver cypress
		typescript ts-node webpack webpack-cli rollup esbuild babel-cli babel-loader eslint prettier nodemon concurrently husky mocha vitest electron
		mongoose mongodb mysql mysql2 sqlite3 better-sqlite3 sequelize typeorm prisma drizzle-orm redis ioredis firebase firebase-admin firebase-tools
		jsonwebtoken bcrypt bcryptjs crypto-js passport nodemailer winston sharp pdfkit pdf-lib exceljs pptxgenjs stripe twilio aws-sdk googleapis
		discord-js telegraf node-telegram-bot-api node-cron openai langchain ethers hardhat web3 wrangler vercel netlify-cli create-react-app create-next-app
		http-server http-proxy simple-git shelljs ua-parser-js mcp-remote openclaw clawdbot clawhub mcporter agent-browser
		@anthropic-ai/sdk @anthropic-ai/claude-code @openai/codex @google/genai @google/gemini-cli @modelcontextprotocol/sdk @playwright/test @playwright/mcp
		@types/node @types/react @babel/core @angular/core @solana/web3-js @supabase/supabase-js @prisma/client @octokit/rest @slack/web-api
		@aws-sdk/client-s3 @azure/identity @nestjs/core @tanstack/react-query @typescript-eslint/parser @openzeppelin/contracts`,
	"cargo": `serde serde-json tokio reqwest anyhow thiserror regex chrono rayon hyper axum actix-web tracing env-logger rustls openssl
		ripgrep lazy-static once-cell itertools futures rust-decimal`,
	"gem": `rails rspec nokogiri bundler rubocop sinatra faraday httparty devise sidekiq jekyll cocoapods fastlane rest-client activesupport`,
	"go": `github-com/sirupsen/logrus github-com/spf13/cobra github-com/spf13/viper github-com/gin-gonic/gin github-com/stretchr/testify
		github-com/gorilla/mux github-com/gorilla/websocket github-com/google/uuid github-com/boltdb/bolt github-com/shopspring/decimal
		github-com/go-sql-driver/mysql github-com/golangci/golangci-lint`,
}

// neighbours are established packages that happen to be spelt like a popular one.
var neighbours = map[string]string{
	"pypi": `dataset django-rest-framework fastai openapi psycopg-binary pyaml pycryptodomex pymantic pymssql pymupdfb pytest-csv
		schedula scheduler unicorn`,
	"npm": `@aps-sdk @aws-cdk @nestjsx aws-cdk clawdhub crypto-es crypto-ts graphiql http2-proxy lucide-preact openapi prettierx
		reqwest semiver simple-get telegram ttypescript`,
	"cargo": `serde-json5 hyperx`,
}

// importNames are modules that people install by mistake, since the package
// that provides them has another name.
var importNames = map[string]string{
	"sklearn": "scikit-learn", "skimage": "scikit-image", "cv2": "opencv-python", "opencv": "opencv-python", "pil": "pillow", "yaml": "pyyaml",
	"pytorch": "torch", "dateutil": "python-dateutil", "beautifulsoup": "beautifulsoup4", "fitz": "pymupdf", "pptx": "python-pptx",
	"crypto": "pycryptodome", "huggingface-cli": "huggingface-hub", "websocket": "websocket-client", "urllib": "urllib3", "urllib2": "urllib3",
}
