CREATE OR REPLACE PACKAGE BODY payroll AS
    ceiling CONSTANT NUMBER := 9000;

    PROCEDURE raise_pay(team IN staff.team%TYPE) IS
        CURSOR members IS SELECT id, pay FROM staff WHERE staff.team = team;
    BEGIN
        FOR member IN members LOOP
            IF member.pay < ceiling THEN
                UPDATE staff SET pay = pay * 1.02 WHERE id = member.id;
            END IF;
        END LOOP;
    EXCEPTION
        WHEN NO_DATA_FOUND THEN RAISE;
        WHEN OTHERS THEN ROLLBACK;
    END raise_pay;
END payroll;
/

CREATE OR REPLACE TRIGGER numbered BEFORE INSERT ON staff REFERENCING NEW AS fresh FOR EACH ROW
BEGIN
    :fresh.id := staff_numbers.NEXTVAL;
END;
/

DECLARE
    total NUMBER := 0;
BEGIN
    <<teams>>
    FOR team IN 1..3 LOOP
        payroll.raise_pay(team => team);
        SELECT SUM(pay) INTO total FROM staff;
        EXIT teams WHEN total > 50000;
    END LOOP teams;
END;
/
