-- +goose Up
CREATE TABLE webhook_endpoints (
    id                    bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    url                   text NOT NULL,
    description           text NOT NULL DEFAULT '',
    secret                text NOT NULL,
    -- After a rotation, both secrets sign until the old one expires.
    old_secret            text,
    old_secret_expires_at timestamptz,
    -- The operator's own endpoint, from the service's configuration.
    from_config           boolean NOT NULL DEFAULT false,
    disabled_at           timestamptz,
    disabled_reason       text NOT NULL DEFAULT '',
    created_at            timestamptz NOT NULL DEFAULT now()
);
CREATE UNIQUE INDEX webhook_endpoints_config ON webhook_endpoints (from_config) WHERE from_config;

-- Writers hold a lock from insert to commit, so IDs become visible in order
-- and a reader can use the last one that it saw as a cursor.
CREATE TABLE events (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    -- The webhook-id header.
    public_id  text NOT NULL UNIQUE,
    type       text NOT NULL,
    version_id bigint REFERENCES versions,
    -- The exact bytes that are signed and sent.
    payload    json NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX events_created ON events (created_at);

CREATE TABLE deliveries (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    event_id    bigint NOT NULL REFERENCES events,
    endpoint_id bigint NOT NULL REFERENCES webhook_endpoints ON DELETE CASCADE,
    state       text NOT NULL DEFAULT 'pending' CHECK (state IN ('pending', 'delivered', 'failed')),
    attempts    integer NOT NULL DEFAULT 0,
    created_at  timestamptz NOT NULL DEFAULT now(),
    UNIQUE (endpoint_id, event_id)
);
CREATE INDEX deliveries_undelivered ON deliveries (endpoint_id, id) WHERE state <> 'delivered';

CREATE TABLE delivery_attempts (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    delivery_id bigint NOT NULL REFERENCES deliveries ON DELETE CASCADE,
    -- Zero when no response came.
    status_code integer NOT NULL,
    error       text NOT NULL,
    duration_ms integer NOT NULL,
    created_at  timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX delivery_attempts_delivery ON delivery_attempts (delivery_id, id);
