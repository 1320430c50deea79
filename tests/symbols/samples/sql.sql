CREATE TABLE IF NOT EXISTS public."Invoices" (
  id int,
  total numeric(10, 2) DEFAULT 0,
  note text DEFAULT 'create table fake (',
  PRIMARY KEY (id)
);
create table [dbo].[seats] (`row` int, aisle int)
GO
CREATE UNIQUE INDEX by_total ON invoices (total);
CREATE TYPE mood AS ENUM ('sad', 'glad');
CREATE MATERIALIZED VIEW unpaid AS
  SELECT id, total FROM invoices;
SELECT * FROM unpaid;

DELIMITER $$
CREATE TRIGGER audit AFTER INSERT ON invoices FOR EACH ROW
BEGIN
  IF NEW.total > 0 THEN
    SET @paid = 1;
  END IF;
END$$
DELIMITER ;

-- a NOTE
CREATE OR REPLACE FUNCTION add_tax(total numeric) RETURNS numeric AS $body$
BEGIN
  RETURN HIT;
END;
$body$ LANGUAGE plpgsql;
