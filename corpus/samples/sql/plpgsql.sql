\set ON_ERROR_STOP on
CREATE TABLE loans (id integer PRIMARY KEY, member integer, days integer, fee numeric);

CREATE FUNCTION fee_for(days integer) RETURNS numeric LANGUAGE sql AS $$SELECT days::numeric / 4 $$;

CREATE OR REPLACE FUNCTION charge(members integer[]) RETURNS integer AS $body$
<<main>>
DECLARE
    loan record;
    who integer;
    charged integer := 0;
BEGIN
    FOREACH who IN ARRAY members LOOP
        FOR loan IN SELECT id, days FROM loans WHERE member = who LOOP
            CONTINUE WHEN loan.days IS NULL;
            IF loan.days > 90 THEN
                RAISE NOTICE $$loan % won't come back$$, loan.id;
            ELSIF loan.days::numeric > 14.5 THEN
                BEGIN
                    UPDATE loans SET fee = fee_for(loan.days) WHERE id = loan.id;
                    charged := charged + 1;
                EXCEPTION
                    WHEN division_by_zero OR SQLSTATE '22003' THEN NULL;
                END;
            ELSE
                EXECUTE format($q$DELETE FROM %I WHERE id = $1$q$, 'loans') USING loan.id;
            END IF;
        END LOOP;
    END LOOP;
    RETURN charged;
END main;
$body$ LANGUAGE plpgsql;

CREATE FUNCTION keep_row() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN RETURN NEW; END$$;
CREATE TRIGGER kept BEFORE INSERT OR UPDATE ON loans FOR EACH ROW EXECUTE FUNCTION keep_row();

DO $$
DECLARE
    round integer := 0;
BEGIN
    WHILE round < 3 LOOP
        round := round + 1;
        CASE round
            WHEN 1, 2 THEN PERFORM charge(ARRAY[round]);
            ELSE INSERT INTO loans VALUES (round, 1, CASE WHEN round > 2 THEN 30 ELSE 1 END, 0);
        END CASE;
    END LOOP;
END $$;
