
SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET transaction_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

CREATE TYPE public.river_job_state AS ENUM (
    'available',
    'cancelled',
    'completed',
    'discarded',
    'pending',
    'retryable',
    'running',
    'scheduled'
);

CREATE FUNCTION public.river_job_state_in_bitmask(bitmask bit, state public.river_job_state) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    AS $$
    SELECT CASE state
        WHEN 'available' THEN get_bit(bitmask, 7)
        WHEN 'cancelled' THEN get_bit(bitmask, 6)
        WHEN 'completed' THEN get_bit(bitmask, 5)
        WHEN 'discarded' THEN get_bit(bitmask, 4)
        WHEN 'pending'   THEN get_bit(bitmask, 3)
        WHEN 'retryable' THEN get_bit(bitmask, 2)
        WHEN 'running'   THEN get_bit(bitmask, 1)
        WHEN 'scheduled' THEN get_bit(bitmask, 0)
        ELSE 0
    END = 1;
$$;

SET default_tablespace = '';

SET default_table_access_method = heap;

CREATE TABLE public.river_job (
    id bigint NOT NULL,
    state public.river_job_state DEFAULT 'available'::public.river_job_state NOT NULL,
    attempt smallint DEFAULT 0 NOT NULL,
    max_attempts smallint DEFAULT 25 NOT NULL,
    attempted_at timestamp with time zone,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    finalized_at timestamp with time zone,
    scheduled_at timestamp with time zone DEFAULT now() NOT NULL,
    priority smallint DEFAULT 1 NOT NULL,
    args jsonb NOT NULL,
    attempted_by text[],
    errors jsonb[],
    kind text NOT NULL,
    metadata jsonb DEFAULT '{}'::jsonb NOT NULL,
    queue text DEFAULT 'default'::text NOT NULL,
    tags character varying(255)[] DEFAULT '{}'::character varying[] NOT NULL,
    unique_key bytea,
    unique_states bit(8),
    CONSTRAINT finalized_or_finalized_at_null CHECK ((((finalized_at IS NULL) AND (state <> ALL (ARRAY['cancelled'::public.river_job_state, 'completed'::public.river_job_state, 'discarded'::public.river_job_state]))) OR ((finalized_at IS NOT NULL) AND (state = ANY (ARRAY['cancelled'::public.river_job_state, 'completed'::public.river_job_state, 'discarded'::public.river_job_state]))))),
    CONSTRAINT kind_length CHECK (((char_length(kind) > 0) AND (char_length(kind) < 128))),
    CONSTRAINT max_attempts_is_positive CHECK ((max_attempts > 0)),
    CONSTRAINT priority_in_range CHECK (((priority >= 1) AND (priority <= 4))),
    CONSTRAINT queue_length CHECK (((char_length(queue) > 0) AND (char_length(queue) < 128)))
);

CREATE SEQUENCE public.river_job_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

ALTER SEQUENCE public.river_job_id_seq OWNED BY public.river_job.id;

CREATE UNLOGGED TABLE public.river_leader (
    elected_at timestamp with time zone NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    leader_id text NOT NULL,
    name text DEFAULT 'default'::text NOT NULL,
    CONSTRAINT leader_id_length CHECK (((char_length(leader_id) > 0) AND (char_length(leader_id) < 128))),
    CONSTRAINT name_length CHECK ((name = 'default'::text))
);

CREATE TABLE public.river_migration (
    line text NOT NULL,
    version bigint CONSTRAINT river_migration_version_not_null1 NOT NULL,
    created_at timestamp with time zone DEFAULT now() CONSTRAINT river_migration_created_at_not_null1 NOT NULL,
    CONSTRAINT line_length CHECK (((char_length(line) > 0) AND (char_length(line) < 128))),
    CONSTRAINT version_gte_1 CHECK ((version >= 1))
);

CREATE TABLE public.river_notification (
    id bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    payload text NOT NULL,
    topic text NOT NULL,
    CONSTRAINT topic_length CHECK (((length(topic) > 0) AND (length(topic) < 128)))
);

CREATE SEQUENCE public.river_notification_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

ALTER SEQUENCE public.river_notification_id_seq OWNED BY public.river_notification.id;

CREATE TABLE public.river_queue (
    name text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    metadata jsonb DEFAULT '{}'::jsonb NOT NULL,
    paused_at timestamp with time zone,
    updated_at timestamp with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL
);

CREATE TABLE public.toolc_job (
    id text NOT NULL,
    owner text NOT NULL,
    caller text NOT NULL,
    tool text NOT NULL,
    state text NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    max_attempts integer NOT NULL,
    cancel_requested boolean DEFAULT false NOT NULL,
    ticket bigint NOT NULL,
    lease_ends bigint,
    expires_at bigint NOT NULL,
    key_name text,
    key_content text NOT NULL,
    retry_of text NOT NULL,
    retried_by text DEFAULT ''::text NOT NULL,
    history text NOT NULL,
    ending bytea
);

CREATE TABLE public.toolc_job_draft (
    id text NOT NULL,
    expires_at bigint NOT NULL
);

CREATE TABLE public.toolc_job_input (
    id text NOT NULL,
    arguments bytea NOT NULL,
    given bytea,
    files text NOT NULL,
    origin text NOT NULL
);

CREATE TABLE public.toolc_job_migration (
    format integer NOT NULL
);

CREATE TABLE public.toolc_quota (
    pool smallint NOT NULL,
    key bytea NOT NULL,
    balance double precision NOT NULL,
    counted_at timestamp with time zone NOT NULL
);

CREATE TABLE public.toolc_registry_migration (
    format integer NOT NULL
);

CREATE TABLE public.toolc_replay (
    caller bytea NOT NULL,
    key bytea NOT NULL,
    anonymous boolean NOT NULL,
    content bytea NOT NULL,
    holder text,
    touched_at timestamp with time zone NOT NULL,
    answer bytea
);

ALTER TABLE ONLY public.river_job ALTER COLUMN id SET DEFAULT nextval('public.river_job_id_seq'::regclass);

ALTER TABLE ONLY public.river_notification ALTER COLUMN id SET DEFAULT nextval('public.river_notification_id_seq'::regclass);

INSERT INTO public.river_job VALUES (2, 'running', 1, 1, '2026-12-25 16:36:53.464017+00', '2026-12-25 16:36:53.461816+00', NULL, '2026-12-25 16:36:53.461816+00', 1, '{"job": "job_5ZDA150Y118132EZMBPVKS1XDB"}', '{vm_2026_12_25T16_36_53_416196}', NULL, 'toolc:print', '{}', 'toolc', '{}', NULL, NULL);
INSERT INTO public.river_job VALUES (1, 'completed', 1, 1, '2026-12-25 16:36:53.454056+00', '2026-12-25 16:36:53.449003+00', '2026-12-25 16:36:53.459959+00', '2026-12-25 16:36:53.449003+00', 1, '{"job": "job_2CRRGNN2Z0DS4GQK3VAJKXAJ7J"}', '{vm_2026_12_25T16_36_53_416196}', NULL, 'toolc:print', '{}', 'toolc', '{}', NULL, NULL);
INSERT INTO public.river_job VALUES (3, 'available', 0, 1, NULL, '2026-12-25 16:36:55.965957+00', NULL, '2026-12-25 16:36:55.965957+00', 1, '{"job": "job_0Z802FQA10TGPF1425TXDNKF9Z"}', NULL, NULL, 'toolc:print', '{}', 'toolc', '{}', NULL, NULL);

INSERT INTO public.river_leader VALUES ('2026-12-25 16:36:53.426039+00', '2026-12-25 16:37:13.433264+00', 'vm_2026_12_25T16_36_53_416196', 'default');

INSERT INTO public.river_migration VALUES ('main', 1, '2026-12-25 16:36:53.373439+00');
INSERT INTO public.river_migration VALUES ('main', 2, '2026-12-25 16:36:53.377568+00');
INSERT INTO public.river_migration VALUES ('main', 3, '2026-12-25 16:36:53.392777+00');
INSERT INTO public.river_migration VALUES ('main', 4, '2026-12-25 16:36:53.394466+00');
INSERT INTO public.river_migration VALUES ('main', 5, '2026-12-25 16:36:53.398708+00');
INSERT INTO public.river_migration VALUES ('main', 6, '2026-12-25 16:36:53.407303+00');
INSERT INTO public.river_migration VALUES ('main', 7, '2026-12-25 16:36:53.410015+00');
INSERT INTO public.river_migration VALUES ('main', 8, '2026-12-25 16:36:53.415419+00');

INSERT INTO public.river_queue VALUES ('toolc', '2026-12-25 16:36:53.428141+00', '{}', NULL, '2026-12-25 16:36:53.428141+00');

INSERT INTO public.toolc_job VALUES ('job_2CRRGNN2Z0DS4GQK3VAJKXAJ7J', '2f183a4e64493af3f377f745eda50236', '19d16808523101a81208377a238492a3', '{"name":"print","id":"print","family":"press","type":"press.print"}', 'succeeded', 1, 3, false, 1, NULL, 8105416613458, NULL, '', '', '', '{"kind":"queued","at":"2026-12-25T16:36:53.448Z"}
{"kind":"running","at":"2026-12-25T16:36:53.455Z"}
{"kind":"succeeded","at":"2026-12-25T16:36:53.458Z"}
', '\x7b2276616c7565223a7b7d2c2266696c6573223a5b7b226e616d65223a22706167652e747874222c226d696d65223a22746578742f706c61696e222c2273697a65223a382c22736861323536223a2230353334336539383435333032656237333066613964313861633762323864356535303938393364616631656237366564653864366538326434376232646139227d5d7d');
INSERT INTO public.toolc_job VALUES ('job_0Z802FQA10TGPF1425TXDNKF9Z', '2f183a4e64493af3f377f745eda50236', '19d16808523101a81208377a238492a3', '{"name":"print","id":"print","family":"press","type":"press.print"}', 'queued', 0, 3, false, 3, NULL, 8105416615965, NULL, '', '', '', '{"kind":"queued","at":"2026-12-25T16:36:55.965Z"}
', NULL);
INSERT INTO public.toolc_job VALUES ('job_5ZDA150Y118132EZMBPVKS1XDB', '2f183a4e64493af3f377f745eda50236', '19d16808523101a81208377a238492a3', '{"name":"print","id":"print","family":"press","type":"press.print"}', 'running', 1, 3, false, 2, 1798216626466, 8105416613461, NULL, '', '', '', '{"kind":"queued","at":"2026-12-25T16:36:53.461Z"}
{"kind":"running","at":"2026-12-25T16:36:53.464Z"}
', NULL);

INSERT INTO public.toolc_job_input VALUES ('job_2CRRGNN2Z0DS4GQK3VAJKXAJ7J', '\x7b2274657874223a2266696e6973686564227d', NULL, '[]', '{"protocol":"rest"}');
INSERT INTO public.toolc_job_input VALUES ('job_5ZDA150Y118132EZMBPVKS1XDB', '\x7b2274657874223a2272756e6e696e67227d', NULL, '[]', '{"protocol":"rest"}');
INSERT INTO public.toolc_job_input VALUES ('job_0Z802FQA10TGPF1425TXDNKF9Z', '\x7b2274657874223a22717565756564227d', NULL, '[]', '{"protocol":"rest"}');

INSERT INTO public.toolc_job_migration VALUES (1);

INSERT INTO public.toolc_quota VALUES (1, '\x5606c2c16ad69499456ff93fd9b764e587cfb4a326d6d06e7f1ff4cfb310d5ad', 99, '2026-12-25 16:36:58.471226+00');

INSERT INTO public.toolc_registry_migration VALUES (1);

INSERT INTO public.toolc_replay VALUES ('\x19d16808523101a81208377a238492a3cab69a04b96b8571f257f16cb05bd07c', '\xa87087ed56bf855571a4969c0d7cff00602671a0286bb53f1b737a920da44452', true, '\xb062d1d5797d3a18fd742aeb99095caabb6f7350a985c02d6b2f63468f225eab', NULL, '2026-12-25 16:36:58.471723+00', '\x7b22737461747573223a3230302c22636f6e74656e7454797065223a226170706c69636174696f6e2f6a736f6e227d0a7b227374617465223a22737563636565646564222c22746f6f6c223a227374616d70222c22726573756c74223a7b2264617461223a7b2276616c7565223a317d7d2c22746f6f6b5f6d73223a307d');

SELECT pg_catalog.setval('public.river_job_id_seq', 3, true);

SELECT pg_catalog.setval('public.river_notification_id_seq', 1, false);

ALTER TABLE ONLY public.river_job
    ADD CONSTRAINT river_job_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.river_leader
    ADD CONSTRAINT river_leader_pkey PRIMARY KEY (name);

ALTER TABLE ONLY public.river_migration
    ADD CONSTRAINT river_migration_pkey1 PRIMARY KEY (line, version);

ALTER TABLE ONLY public.river_notification
    ADD CONSTRAINT river_notification_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.river_queue
    ADD CONSTRAINT river_queue_pkey PRIMARY KEY (name);

ALTER TABLE ONLY public.toolc_job_draft
    ADD CONSTRAINT toolc_job_draft_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.toolc_job_input
    ADD CONSTRAINT toolc_job_input_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.toolc_job_migration
    ADD CONSTRAINT toolc_job_migration_pkey PRIMARY KEY (format);

ALTER TABLE ONLY public.toolc_job
    ADD CONSTRAINT toolc_job_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.toolc_quota
    ADD CONSTRAINT toolc_quota_pkey PRIMARY KEY (pool, key);

ALTER TABLE ONLY public.toolc_registry_migration
    ADD CONSTRAINT toolc_registry_migration_pkey PRIMARY KEY (format);

ALTER TABLE ONLY public.toolc_replay
    ADD CONSTRAINT toolc_replay_pkey PRIMARY KEY (caller, key);

CREATE INDEX river_job_args_index ON public.river_job USING gin (args);

CREATE INDEX river_job_kind ON public.river_job USING btree (kind);

CREATE INDEX river_job_metadata_index ON public.river_job USING gin (metadata);

CREATE INDEX river_job_prioritized_fetching_index ON public.river_job USING btree (state, queue, priority, scheduled_at, id);

CREATE INDEX river_job_state_and_finalized_at_index ON public.river_job USING btree (state, finalized_at) WHERE (finalized_at IS NOT NULL);

CREATE UNIQUE INDEX river_job_unique_idx ON public.river_job USING btree (unique_key) WHERE ((unique_key IS NOT NULL) AND (unique_states IS NOT NULL) AND public.river_job_state_in_bitmask(unique_states, state));

CREATE INDEX river_notification_created_at_idx ON public.river_notification USING btree (created_at);

CREATE INDEX river_notification_topic_id_idx ON public.river_notification USING btree (topic, id);

CREATE INDEX toolc_job_expiry ON public.toolc_job USING btree (expires_at);

CREATE UNIQUE INDEX toolc_job_key ON public.toolc_job USING btree (key_name) WHERE (key_name IS NOT NULL);

CREATE INDEX toolc_job_open ON public.toolc_job USING btree (caller, owner) WHERE (state = ANY (ARRAY['queued'::text, 'running'::text]));

CREATE INDEX toolc_replay_touched_at ON public.toolc_replay USING btree (touched_at);

