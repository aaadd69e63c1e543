-- Every cell is read as text and converted here, so all formats are read alike.
-- Each macro gives NULL for text that it cannot read.

-- A float beyond 2^53 has lost its last digits, and would match nobody or somebody else.
CREATE MACRO as_id(x) AS CASE
    WHEN NOT (contains(x, '.') OR contains(x, 'e') OR contains(x, 'E')) THEN try_cast(x AS BIGINT)
    WHEN abs(try_cast(x AS DOUBLE)) < 2 ** 53 AND try_cast(x AS DOUBLE) % 1 = 0
        THEN try_cast(try_cast(x AS DOUBLE) AS BIGINT)
END;

CREATE MACRO as_number(x) AS try_cast(x AS DOUBLE);

-- A year comes first, or the cell is seconds since 1970. An offset from UTC is ignored,
-- since the local day is the one that was recorded.
CREATE MACRO as_time(x) AS CASE
    WHEN x[5] IN ('-', '/') THEN try_cast(x[1:19] AS TIMESTAMP)
    ELSE coalesce(
        CASE WHEN regexp_full_match(x, '(19|2\d)\d{6}(\.0*)?') THEN try_strptime(x[1:8], '%Y%m%d') END,
        CASE WHEN abs(as_number(x)) BETWEEN 1e8 AND 1e10
            OR (abs(as_number(x)) < 1e8 AND as_number(x) % 86400 = 0)
            THEN make_timestamp((as_number(x) * 1e6)::BIGINT) END
    )
END;

CREATE MACRO as_date(x) AS coalesce(
    CASE WHEN x[5] = '-' THEN try_cast(x[1:10] AS DATE) END, as_time(x)::DATE
);

CREATE MACRO is_missing(x) AS x IS NULL OR lower(trim(x)) IN ('', 'na', 'nan', 'nat', 'null', '\n');
