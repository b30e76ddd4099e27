-- +goose Up
CREATE TABLE publishers (
    name             text PRIMARY KEY,
    suspended_at     timestamptz,
    suspended_reason text NOT NULL DEFAULT '',
    created_at       timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE users (
    id            bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    email         text NOT NULL,
    name          text NOT NULL,
    role          text NOT NULL CHECK (role IN ('publisher', 'moderator', 'admin')),
    password_hash text,
    oidc_issuer   text,
    oidc_subject  text,
    disabled_at   timestamptz,
    created_at    timestamptz NOT NULL DEFAULT now(),
    UNIQUE (oidc_issuer, oidc_subject)
);
-- An address identifies a local account only. A provider's user with the same
-- address is somebody else.
CREATE UNIQUE INDEX users_local_email ON users (lower(email)) WHERE oidc_subject IS NULL;

CREATE TABLE grants (
    user_id   bigint NOT NULL REFERENCES users,
    publisher text NOT NULL REFERENCES publishers,
    PRIMARY KEY (user_id, publisher)
);

-- Sessions, invitations and tokens keep only the SHA-256 of their secret.
CREATE TABLE sessions (
    secret_hash bytea PRIMARY KEY,
    user_id     bigint NOT NULL REFERENCES users,
    expires_at  timestamptz NOT NULL
);
CREATE INDEX sessions_user ON sessions (user_id);

CREATE TABLE invitations (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    secret_hash bytea NOT NULL UNIQUE,
    -- Empty in the link that sets up the first admin, who chooses an address.
    email       text NOT NULL,
    role        text NOT NULL CHECK (role IN ('publisher', 'moderator', 'admin')),
    publisher   text REFERENCES publishers,
    -- Set when the link resets the password of an existing account.
    user_id     bigint REFERENCES users,
    expires_at  timestamptz NOT NULL
);

CREATE TABLE api_tokens (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    secret_hash  bytea NOT NULL UNIQUE,
    name         text NOT NULL,
    -- A token without a user is a registry's.
    user_id      bigint REFERENCES users,
    scopes       text[] NOT NULL,
    -- When set, the token reaches this publisher only.
    publisher    text REFERENCES publishers,
    expires_at   timestamptz,
    last_used_at timestamptz,
    revoked_at   timestamptz,
    created_at   timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX api_tokens_user ON api_tokens (user_id);

CREATE TABLE audit_log (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    actor      text NOT NULL,
    action     text NOT NULL,
    target     text NOT NULL,
    detail     text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);

-- +goose StatementBegin
CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION '% is append-only', TG_TABLE_NAME;
END
$$;
-- +goose StatementEnd

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE ON audit_log
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
